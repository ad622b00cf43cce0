#pragma once

#include "jobs/difftest/compare.hpp"
#include "jobs/difftest/machine.hpp"
#include "jobs/difftest/subject.hpp"
#include "jobs/difftest/suites.hpp"

namespace podproof::difftest {

/// Makes a suite's calls to a subject, one at a time, and compares what comes back.
class Walker {
 public:
  Walker(const Suite& suite, Subject& subject);

  void reset();
  std::optional<Difference> step(std::size_t pod, const Transition& transition);
  const protocol::Call& lastCall() const { return call_; }

 private:
  /// What the subject has shown of one pod.
  struct Seen {
    Objects objects;
    std::optional<PodStatus> cached;
    /// The cached status when the send in flight began.
    PodStatus snapshot;
  };

  std::optional<protocol::Request> expectedRequest(const Seen& pod,
                                                   const Transition& transition) const;
  void compareCache(Comparison& comparison, const Seen& pod, const Transition& transition,
                    const PodStatus* actual) const;

  const model::Config& m;
  Subject& subject_;
  std::vector<Seen> pods_;
  protocol::Call call_;
};

/// A call in a few words.
std::string describeCall(const model::Config& m, const model::Call& call);

}  // namespace podproof::difftest
