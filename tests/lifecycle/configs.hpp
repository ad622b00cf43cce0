#pragma once

#include <doctest/doctest.h>

#include "formats/scenario.hpp"
#include "jobs/check/check.hpp"

namespace podproof::test {

constexpr const char* never = "{restartPolicy: Never, containers: [{name: app}]}";
constexpr const char* always = "{restartPolicy: Always, containers: [{name: app}]}";

/// `pod` and `bounds` as in a scenario file.
inline model::Config configOf(const std::string& release, const std::string& pod,
                              const std::string& bounds) {
  const std::string text = "{kubelet: " + release + ", pod: " + pod + ", " + bounds + "}";
  return scenario::readConfig(kube::parseDocuments("test", text).at(0));
}

/// Between them, every kind of container, probe, owner and fault.
inline std::vector<model::Config> richConfigs(const std::string& release) {
  std::vector<model::Config> configs;
  for (const char* pod :
       {"{restartPolicy: Never, finalizer: true, containers: [{name: setup, role: init}, {name: "
        "app}]}",
        "{restartPolicy: Always, owner: DaemonSet, readinessGate: true, containers: [{name: app, "
        "startup: [ok, error], readiness: [ok, error], liveness: [ok, error, "
        "redirectToOtherHost]}]}",
        "{restartPolicy: Always, containers: [{name: setup, role: init}, {name: proxy, role: "
        "sidecar, startup: [ok]}, "
        "{name: app, restartPolicy: OnFailure}]}",
        "{restartPolicy: Never, containers: [{name: proxy, role: sidecar, startup: [ok]}, {name: "
        "app, readiness: [ok]}]}",
        "{restartPolicy: OnFailure, containers: [{name: app}]}",
        "{restartPolicy: Always, static: true, containers: [{name: app}]}"}) {
    configs.push_back(configOf(release, pod, "restarts: 2, faults: all, maxFaults: 2"));
  }
  for (const char* pod :
       {"{restartPolicy: Always, placement: gated, finalizer: true, observedGeneration: true, "
        "containers: [{name: app, postStart: true, preStop: true}, {name: debug, role: "
        "ephemeral}]}",
        "{restartPolicy: Always, containers: [{name: setup, role: init, restartPolicy: Never}, "
        "{name: app, restartPolicy: Never}]}",
        "{restartPolicy: Never, containers: [{name: app, restartPolicy: Never, restartAllOn: "
        "[restartsAll]}]}"}) {
    configs.push_back(configOf(release, pod,
                               "restarts: 2, faults: [all, grace-expiry, oom-kill, eviction-api, "
                               "image-change, resize], maxFaults: 2"));
  }
  return configs;
}

inline check::Result resultOf(const model::Config& config, const std::string& property,
                              check::Engine engine = check::Engine::explicitStates,
                              const ir::Limits& limits = {}) {
  return check::runJob({"test", config, check::propertiesNamed({property})}, engine, limits)
      .results.at(0);
}

}  // namespace podproof::test
