// What the rules about time share. Time is the pod's own: it moves only with the pod's events.
#pragma once

#include "jobs/audit/step.hpp"

namespace podproof::audit {

/// Two rounds of the pod worker's resync.
constexpr kube::Time slack = 120;
constexpr kube::Time longestBackOff = 300;
constexpr kube::Time patience = longestBackOff + slack;

/// For what cannot be done before a container has stopped.
inline kube::Time patienceToStop(const kube::Event& pod) {
  return patience + std::max(pod.terminationGracePeriodSeconds, 0);
}

struct Awaited {
  /// The wait begins anew when this changes.
  std::uint64_t progress = 0;
  /// When it began, if the pod says so.
  kube::Time began = 0;
  kube::Time allowed = patience;
};

/// To be called at each event for as long as a state lasts. Returns how long that is, at the first
/// event at which it is too long; otherwise 0. `member` is null for the pod as a whole.
kube::Time overdue(Step& step, Rule rule, const Member* member, const Awaited& awaited);
/// `overdue` was called for it at the pod's previous event.
bool isWaiting(const Step& step, Rule rule, const Member& member);

/// Nothing excuses the kubelet: the node is in touch, and no container is being pulled or started.
bool kubeletShouldAnswer(const Step& step);

/// The container has stopped, and is to run again unless the pod is deleted.
bool runsAgain(const Step& step, const Member& member);
/// The container whose exit left the pod with nothing more to run; null if there is more.
const Member* lastToEnd(const Step& step, bool deleted);

}  // namespace podproof::audit
