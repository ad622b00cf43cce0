// Small pods and runtime views. Containers are named "init" and "app"; the UID is "u".
#pragma once

#include "podproof/status_core.hpp"

namespace podproof::test {

using State = ContainerInstance::State;

inline Time at(int seconds) { return Time(std::chrono::seconds(1'800'000'000 + seconds)); }

inline Pod makePod(RestartPolicy policy = RestartPolicy::never) {
  return {.metadata = {.name = "web", .namespaceName = "shop", .uid = "u", .resourceVersion = "1"},
          .spec = {.restartPolicy = policy, .containers = {{.name = "app", .image = "busybox"}}},
          .status = {.phase = Phase::pending}};
}

inline Pod withInit(Pod pod, std::optional<RestartPolicy> policy = {}) {
  pod.spec.initContainers.push_back({.name = "init", .restartPolicy = policy});
  return pod;
}

inline Pod withProbes(Pod pod) {
  pod.spec.containers[0].hasReadinessProbe = true;
  pod.spec.containers[0].hasStartupProbe = true;
  return pod;
}

inline Pod deleted(Pod pod) {
  pod.metadata.deletionTimestamp = at(0);
  return pod;
}

inline RuntimeContainer instance(State state, std::int32_t exitCode = 0) {
  return {.instances = {{.id = "c1", .state = state, .exitCode = exitCode}}};
}
inline RuntimeContainer running() { return instance(State::running); }
inline RuntimeContainer exited(std::int32_t code) { return instance(State::exited, code); }

inline RuntimeStatus runtimeOf(const RuntimeContainer& app, const RuntimeContainer& init = {}) {
  return {.sandboxReady = true, .containers = {{"app", app}, {"init", init}}};
}

/// Generates a status and offers it to the cache. Returns what was generated.
inline PodStatus sync(StatusCore& core, const Pod& pod, const RuntimeStatus& runtime,
                      Time now = at(0)) {
  PodStatus status = core.generate(pod, runtime, false, now);
  core.setStatus(pod, status, now);
  return status;
}

inline bool holds(const PodStatus& status, std::string_view type) {
  return status.condition(type) && status.condition(type)->status == ConditionStatus::isTrue;
}

}  // namespace podproof::test
