#pragma once

#include "jobs/difftest/compare.hpp"
#include "jobs/difftest/deviation.hpp"
#include "jobs/difftest/subject.hpp"
#include "jobs/difftest/suites.hpp"

namespace podproof::difftest {

/// Makes a suite's calls to a subject, one at a time, and compares what comes back.
class Walker {
 public:
  struct Step {
    std::optional<Difference> difference;
    /// The subject is in the model's state all the same: only words, times or preconditions differ.
    bool inStep = false;
  };

  Walker(const Suite& suite, Subject& subject, const Abilities& abilities);

  void reset();
  Step step(std::size_t pod, const Transition& transition);
  const protocol::Call& lastCall() const { return call_; }
  /// What the subject did in the last step, which was this one.
  Effect lastEffect(std::size_t pod, const Transition& transition) const;

 private:
  /// What the subject has shown of one pod.
  struct Seen {
    Objects objects;
    std::optional<PodStatus> cached;
    /// The cached status when the send in flight began.
    PodStatus snapshot;
  };

  void prepareCall(const Seen& pod, const Transition& transition);
  std::optional<protocol::Request> expectedRequest(const Seen& pod,
                                                   const Transition& transition) const;
  void compareCache(Comparison& comparison, const Seen& pod, const Transition& transition,
                    const PodStatus* actual) const;
  void compareTimes(Comparison& comparison, const Seen& pod, const PodStatus* actual) const;
  /// Whether the status of any other pod has changed.
  bool compareOthers(Comparison& comparison, const Seen& pod,
                     std::map<std::string, PodStatus> statuses) const;

  const model::Config& m;
  Subject& subject_;
  bool hasSync_;
  std::vector<Seen> pods_;
  protocol::Call call_;
  std::optional<protocol::Request> request_;
  /// The last call was refused, or changed another pod.
  bool strayed_ = false;
  bool inStep_ = true;
};

/// A call in a few words.
std::string describeCall(const model::Config& m, const model::Call& call);
/// The same for the `set` that stands in for a sync.
std::string describeSet(const model::Config& m, const model::Manager& before,
                        const model::Call& sync);

}  // namespace podproof::difftest
