// Small facts about one container that several rules share.
#pragma once

#include "podproof/pod.hpp"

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

/// Stands for an exit that nobody saw. It must never look like success.
ContainerState unknownExit();

}  // namespace podproof::status
