#include <algorithm>

#include "podproof/status_core.hpp"
#include "status/conditions.hpp"
#include "status/containers.hpp"
#include "status/convert.hpp"
#include "status/phase.hpp"

namespace podproof {
namespace {

bool isPastDeadline(const PodSpec& spec, const PodStatus& previous, Time now) {
  if (!spec.activeDeadlineSeconds || !previous.startTime) return false;
  return (now - *previous.startTime).count() >= *spec.activeDeadlineSeconds;
}

/// successNeedsRecord: upstream trusts a remembered exit 0, though a later run may have failed.
bool successIsUnproven(const PodSpec& spec, const RuntimeStatus& runtime) {
  return std::ranges::any_of(spec.containers, [&](const Container& app) {
    return !status::newestOf(app, runtime) && status::restartsAfter(0, app, spec);
  });
}

/// Adjusts the computed phase to what is already known of the pod, and gives it its reason.
void settlePhase(PodStatus& next, const Pod& pod, const PodStatus& previous, Time now) {
  if (!isTerminal(next.phase) && isTerminal(previous.phase)) next.phase = previous.phase;
  if (!isTerminal(next.phase) && isTerminal(pod.status.phase)) next.phase = pod.status.phase;
  if (next.phase == previous.phase) {
    next.reason = previous.reason.empty() ? pod.status.reason : previous.reason;
    next.message = previous.message.empty() ? pod.status.message : previous.message;
  }
  if (isPastDeadline(pod.spec, previous, now)) {
    next.phase = Phase::failed;
    next.reason = "DeadlineExceeded";
    next.message = "The pod has outlived its activeDeadlineSeconds";
  }
  // A terminal phase that the API has shown outranks everything above.
  if (isTerminal(pod.status.phase)) next.phase = pod.status.phase;
}

void carryForeignConditions(PodStatus& next, const Pod& pod, const PodStatus& previous) {
  for (const Condition& shown : pod.status.conditions) {
    if (!status::isOwnedByKubelet(shown)) next.conditions.push_back(shown);
  }
  if (const Condition* target = previous.condition(status::condition::disruptionTarget)) {
    status::putCondition(next, *target);
  }
}

}  // namespace

PodStatus StatusCore::generate(const Pod& pod, const RuntimeStatus& runtime, bool podIsTerminal,
                               Time now) const {
  const PodStatus& previous = previousStatus(pod);
  PodStatus next = status::convertContainers(pod, runtime, previous);
  const bool podHasInitialized = status::sandboxHasInitialized(pod.spec, runtime);
  next.phase = status::phaseOf(pod, next, podIsTerminal, podHasInitialized);
  const bool newlySucceeded = next.phase == Phase::succeeded && previous.phase != Phase::succeeded;
  if (newlySucceeded && successIsUnproven(pod.spec, runtime)) next.phase = Phase::failed;
  settlePhase(next, pod, previous, now);
  // After the phase, as upstream: a sidecar that has just started does not end Pending.
  status::applyProbes(next, pod.spec, runtime);
  next.conditions.reserve(pod.status.conditions.size() + 6);
  carryForeignConditions(next, pod, previous);
  status::putKubeletConditions(next, pod.spec, runtime, previous);
  if (!podIsTerminal) status::putResize(next, runtime.resize);
  next.podIP = runtime.podIP;
  next.hostIP = runtime.hostIP;
  return next;
}

PodStatus withEviction(PodStatus status, const Eviction& eviction) {
  if (!eviction.keepsSuccess || status.phase != Phase::succeeded) status.phase = Phase::failed;
  status.reason = eviction.reason;
  status.message = eviction.message;
  // killClearsReady: upstream leaves the pod Ready until its containers have exited.
  for (const auto type : {status::condition::ready, status::condition::containersReady})
    status::putCondition(status, status::terminalNotReady(type, status.phase));
  if (eviction.disruptionTarget) {
    status::putCondition(status, {.type = std::string(status::condition::disruptionTarget),
                                  .status = ConditionStatus::isTrue,
                                  .reason = "TerminationByKubelet",
                                  .message = eviction.message});
  }
  return status;
}

}  // namespace podproof
