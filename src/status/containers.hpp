// Small facts about one container that several rules share.
#pragma once

#include <algorithm>

#include "podproof/pod.hpp"
#include "podproof/runtime_status.hpp"

namespace podproof::status {

inline bool isSidecar(const Container& initContainer) {
  return initContainer.restartPolicy == RestartPolicy::always;
}

inline bool exitedZero(const ContainerState& state) {
  return state.isTerminated() && state.exitCode == 0;
}

/// Waiting, with no sign of an earlier run.
inline bool isFresh(const ContainerStatus& entry) {
  return entry.state.isWaiting() && !entry.lastState.isTerminated();
}

inline bool hasStarted(const ContainerStatus& entry) { return entry.started.value_or(false); }

/// By the container's rules, then its own policy, then the pod's.
bool restartsAfter(std::int32_t exitCode, const Container& container, const PodSpec& spec);

/// The first of its rules that matches the code asks for RestartAllContainers.
bool restartsAllAfter(std::int32_t exitCode, const Container& container);
bool canRestartAll(const PodSpec& spec);
/// Whether the containers are being removed, to be started again.
bool allAreRestarting(const PodSpec& spec, const RuntimeStatus& runtime, const PodStatus& previous);
/// Null if the runtime has no record of it.
const ContainerInstance* newestOf(const Container& container, const RuntimeStatus& runtime);

template <class Test>
bool anyInitOrApp(const PodSpec& spec, Test test) {
  return std::ranges::any_of(spec.initContainers, test) ||
         std::ranges::any_of(spec.containers, test);
}

/// The reason of what RestartAllContainers has removed.
constexpr const char* restartingAll = "RestartingAllContainers";

/// Stands for an exit that nobody saw. It must never look like success.
ContainerState unknownExit();

}  // namespace podproof::status
