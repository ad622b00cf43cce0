#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "kube/cel/rules.hpp"
#include "kube/reader.hpp"
#include "model/releases/cluster.hpp"
#include "results/audit.hpp"

namespace podproof::audit {

struct Options {
  /// Empty if the release is not known.
  std::optional<model::Cluster> cluster;
  RuleSet ignored;
  std::vector<cel::Rule> ownRules;
  /// Beyond these numbers, the pods that have been silent longest are forgotten.
  std::size_t mostLivePods = 200'000;
  std::size_t mostRemovedPods = 10'000;
};

/// Applies the rules to the events of any number of pods, as they come.
class Auditor {
 public:
  explicit Auditor(Options options = {});
  ~Auditor();

  /// What this event shows. An event older than its pod's last is counted and passed over.
  /// The user's own rules need the whole `object`.
  std::vector<Finding> observe(const kube::Event& event, const kube::TapeCursor* object = nullptr);

  /// Those that are not ignored.
  std::vector<const RuleInfo*> rules() const;

  std::uint64_t podsSeen() const;
  std::size_t podsRemembered() const;
  std::uint64_t staleEvents() const;
  std::vector<Skipped> skipped() const;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace podproof::audit
