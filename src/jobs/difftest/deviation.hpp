// What a subject did in place of some transitions, in the model's terms.
#pragma once

#include <set>

#include "jobs/difftest/machine.hpp"
#include "jobs/difftest/objects.hpp"

namespace podproof::difftest {

struct Deviation {
  Transition expected;
  /// The state that it reached. What no response shows is as in the model.
  model::Manager actual;
  /// For a sync that it got as a `set`.
  std::optional<model::Status> generated;
};

/// Empty for a difference in words or times, which no guarantee is about.
struct Effect {
  std::vector<Deviation> deviations;
  /// The switches that give a patch the subject's preconditions.
  std::set<std::string> settings;
  /// False if the subject did more than this.
  bool whole = true;

  bool empty() const { return deviations.empty() && settings.empty(); }
  void add(const Effect& other);
};

/// What a subject answered to a call, and the request that it should have made.
struct Answered {
  const std::optional<PodStatus>& cached;
  const std::optional<protocol::Request>& request;
  const std::optional<protocol::Request>& expectedRequest;
  /// It has the model's state.
  bool inStep = false;
};

Effect effectOf(const Objects& objects, const Transition& expected, const Answered& answer);

}  // namespace podproof::difftest
