#include "status/terminate.hpp"

#include <algorithm>

#include "status/conditions.hpp"
#include "status/containers.hpp"

namespace podproof::status {
namespace {

/// Judged from the status in the pod, not from the cache, as upstream.
bool showsInitialized(const Pod& pod) {
  if (pod.spec.initContainers.empty()) return true;
  if (!std::ranges::all_of(pod.status.containerStatuses, isFresh)) return true;
  const Container& lastInit = pod.spec.initContainers.back();
  const ContainerStatus* entry = pod.status.container(lastInit.name);
  if (!entry) return false;
  if (isSidecar(lastInit)) return entry->state.isRunning() && hasStarted(*entry);
  return exitedZero(entry->state) || exitedZero(entry->lastState);
}

/// How many init containers were reached. The first always was.
std::size_t countReached(const std::vector<ContainerStatus>& inits) {
  std::size_t reached = inits.size();
  while (reached > 1 && isFresh(inits[reached - 1])) --reached;
  return reached;
}

}  // namespace

PodStatus finalStatus(const Pod& pod, PodStatus latest) {
  // unstartedStaysWaiting: upstream gives 137 to what never ran in a rejected or evicted pod.
  const bool endedByKubelet = !latest.reason.empty();
  const auto markEnded = [&](ContainerStatus& entry) {
    if (endedByKubelet && isFresh(entry)) return;
    if (!entry.state.isTerminated()) entry.state = unknownExit();
  };
  if (showsInitialized(pod)) std::ranges::for_each(latest.containerStatuses, markEnded);
  auto& inits = latest.initContainerStatuses;
  std::for_each_n(inits.begin(), countReached(inits), markEnded);
  if (!isTerminal(latest.phase) && !pod.metadata.isStatic) latest.phase = Phase::failed;
  // terminateEndsRestart: upstream can leave it True in a pod that has ended.
  if (isTrue(latest, condition::allRestarting))
    putCondition(latest, {std::string(condition::allRestarting), ConditionStatus::isFalse});
  return latest;
}

}  // namespace podproof::status
