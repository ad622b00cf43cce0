#pragma once

#include <doctest/doctest.h>
#include <fmt/core.h>

#include "jobs/audit/auditor.hpp"
#include "support/text.hpp"

namespace podproof::audit {

using kube::Phase;
using kube::RestartPolicy;
using kube::StateKind;

constexpr kube::Time start = 1'700'000'000;

/// A healthy pod with one container, to be edited and shown to an auditor.
struct Story {
  explicit Story(kube::RestartPolicy policy = kube::RestartPolicy::always, Options options = {})
      : auditor(std::move(options)) {
    pod.type = kube::EventType::modified;
    pod.uid = "uid";
    pod.nodeName = "node";
    pod.restartPolicy = policy;
    pod.phase = Phase::running;
    pod.writtenAt = pod.startTime = start;
    pod.containers = {{.name = "app", .image = "v1"}};
    pod.containerStatuses = {{.name = "app"}};
    pod.conditions = {{"Ready"}, {"ContainersReady"}};
    run("first");
  }

  kube::ContainerStatus& app() { return pod.containerStatuses[0]; }
  void wait(kube::Time seconds) { pod.writtenAt += seconds; }

  void setReady(bool ready) {
    app().ready = ready;
    for (kube::Condition& condition : pod.conditions) {
      if (!condition.type.ends_with("Ready")) continue;
      condition.isTrue = ready;
      condition.lastTransitionTime = pod.writtenAt;
    }
  }

  void run(const std::string& id) {
    app().state = {.kind = StateKind::running, .startedAt = pod.writtenAt};
    app().containerID = id;
    app().started = true;
    setReady(true);
  }

  void exit(int code) {
    app().state = {
        StateKind::terminated, code,         code == 0 ? "Completed" : "Error", app().containerID,
        app().state.startedAt, pod.writtenAt};
    app().started = false;
    setReady(false);
  }

  void restart(const std::string& id) {
    app().lastState = app().state;
    ++app().restartCount;
    run(id);
  }

  void remove(int grace) {
    pod.deletionTimestamp = pod.writtenAt + grace;
    pod.deletionGracePeriodSeconds = grace;
  }

  /// A plain init container that ran from `from` to `to`, in seconds after the pod's start.
  kube::ContainerStatus& addInit(const std::string& name, int from, int to) {
    pod.initContainers.push_back({.name = name});
    return pod.initContainerStatuses.emplace_back(kube::ContainerStatus{
        name, {StateKind::terminated, 0, "Completed", name, start + from, start + to}});
  }

  /// Waiting for its first run, or with the last state that it had.
  void hold(const std::string& reason, const std::string& id = "") {
    app().state = {.kind = StateKind::waiting, .reason = reason};
    app().containerID = id;
    app().started = false;
    setReady(false);
  }

  kube::ContainerStatus& addRunning(const std::string& name) {
    pod.containers.push_back({.name = name, .image = "v1"});
    return pod.containerStatuses.emplace_back(
        kube::ContainerStatus{.name = name,
                              .state = {.kind = StateKind::running, .startedAt = pod.writtenAt},
                              .containerID = name,
                              .ready = true,
                              .started = true});
  }

  kube::ContainerStatus& addEphemeral() {
    pod.ephemeralContainers.push_back({.name = "debug"});
    return pod.ephemeralContainerStatuses.emplace_back(
        kube::ContainerStatus{.name = "debug",
                              .state = {.kind = StateKind::running, .startedAt = pod.writtenAt},
                              .containerID = "debug"});
  }

  /// The container exits and runs again, between two events.
  void rerun(kube::ContainerStatus& status, int code) {
    wait(10);
    status.lastState = {
        StateKind::terminated,  code,         code == 0 ? "Completed" : "Error", status.containerID,
        status.state.startedAt, pod.writtenAt};
    status.state = {.kind = StateKind::running, .startedAt = pod.writtenAt};
    status.containerID += "+";
    ++status.restartCount;
  }

  void set(const std::string& type, bool isTrue, const std::string& reason = "") {
    std::erase_if(pod.conditions, [&](const kube::Condition& old) { return old.type == type; });
    pod.conditions.push_back({type, isTrue, reason, pod.writtenAt});
  }

  /// The findings for the pod as it is now.
  std::string show() {
    ++pod.number;
    std::vector<std::string> names;
    for (const Finding& finding : auditor.observe(pod)) {
      names.push_back(fmt::format("{} {}", nameOf(finding.severity), infoOf(finding.rule).name));
    }
    return join(names, ", ");
  }

  void showQuiet() { REQUIRE(show() == ""); }

  /// The findings an hour on, if there are none now or soon, and none are repeated.
  std::string showLater() {
    showQuiet();
    wait(40);
    showQuiet();
    wait(3600);
    std::string found = show();
    wait(3600);
    showQuiet();
    return found;
  }

  kube::Event pod;
  Auditor auditor;
};

}  // namespace podproof::audit
