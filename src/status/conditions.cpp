#include "status/conditions.hpp"

#include <algorithm>

#include "status/containers.hpp"

namespace podproof::status {
namespace {

Condition met(std::string_view type, const char* reason = "") {
  return {.type = std::string(type), .status = ConditionStatus::isTrue, .reason = reason};
}

Condition unmet(std::string_view type, const char* reason = "", std::string message = {}) {
  return {.type = std::string(type),
          .status = ConditionStatus::isFalse,
          .reason = reason,
          .message = std::move(message)};
}

void addName(std::string& names, const std::string& name) {
  if (!names.empty()) names += ", ";
  names += name;
}

bool anyAppHasRun(const PodStatus& status) {
  return std::ranges::any_of(status.containerStatuses, [](const ContainerStatus& app) {
    return app.state.isRunning() || app.state.isTerminated();
  });
}

Condition initialized(const PodStatus& status, const PodSpec& spec, const PodStatus& previous) {
  if (status.phase == Phase::succeeded) return met(condition::initialized, "PodCompleted");
  std::string incomplete;
  for (const Container& init : spec.initContainers) {
    const ContainerStatus* entry = status.container(init.name);
    const bool complete = entry && (isSidecar(init) ? hasStarted(*entry) : entry->ready);
    if (!complete) addName(incomplete, init.name);
  }
  if (incomplete.empty() || anyAppHasRun(status) || isTrue(previous, condition::initialized))
    return met(condition::initialized);
  return unmet(condition::initialized, "ContainersNotInitialized",
               "init containers not done: " + incomplete);
}

Condition containersReady(const PodStatus& status, const PodSpec& spec) {
  if (isTerminal(status.phase)) return terminalNotReady(condition::containersReady, status.phase);
  std::string unready;
  const auto require = [&](const Container& container) {
    const ContainerStatus* entry = status.container(container.name);
    if (!entry || !entry->ready) addName(unready, container.name);
  };
  for (const Container& init : spec.initContainers) {
    if (isSidecar(init)) require(init);
  }
  for (const Container& app : spec.containers) require(app);
  if (unready.empty()) return met(condition::containersReady);
  return unmet(condition::containersReady, "ContainersNotReady",
               "containers not ready: " + unready);
}

Condition ready(const PodStatus& status, const PodSpec& spec, Condition containers) {
  if (containers.status != ConditionStatus::isTrue) {
    containers.type = condition::ready;
    return containers;
  }
  std::string closed;
  for (const std::string& gate : spec.readinessGates) {
    if (!isTrue(status, gate)) addName(closed, gate);
  }
  if (closed.empty()) return met(condition::ready);
  return unmet(condition::ready, "ReadinessGatesNotReady", "readiness gates not True: " + closed);
}

/// It ends once every record is gone.
Condition allRestarting(const PodStatus& status, const PodSpec& spec, const RuntimeStatus& runtime,
                        const PodStatus& previous) {
  const bool anyLeft = anyInitOrApp(
      spec, [&](const Container& container) { return newestOf(container, runtime) != nullptr; });
  if (isTerminal(status.phase) || !anyLeft || !allAreRestarting(spec, runtime, previous))
    return unmet(condition::allRestarting);
  return met(condition::allRestarting, "RestartAllContainersStarted");
}

}  // namespace

bool isOwnedByKubelet(const Condition& candidate) {
  const std::string& type = candidate.type;
  return type == condition::ready || type == condition::containersReady ||
         type == condition::initialized || type == condition::readyToStart ||
         type == condition::scheduled || type == condition::allRestarting ||
         type == condition::resizePending || type == condition::resizeInProgress;
}

bool isTrue(const PodStatus& status, std::string_view type) {
  const Condition* found = status.condition(type);
  return found && found->status == ConditionStatus::isTrue;
}

void putCondition(PodStatus& status, Condition added) {
  const auto place = std::ranges::find(status.conditions, added.type, &Condition::type);
  if (place == status.conditions.end()) {
    status.conditions.push_back(std::move(added));
  } else {
    *place = std::move(added);
  }
}

void stampTransition(Condition& stamped, const PodStatus& before, Time now) {
  const Condition* old = before.condition(stamped.type);
  const bool unchanged = old && old->status == stamped.status;
  stamped.lastTransitionTime = unchanged ? old->lastTransitionTime : now;
}

Condition terminalNotReady(std::string_view type, Phase phase) {
  return unmet(type, phase == Phase::succeeded ? "PodCompleted" : "PodFailed");
}

void putReadiness(PodStatus& status, const PodSpec& spec) {
  Condition containers = containersReady(status, spec);
  putCondition(status, ready(status, spec, containers));
  putCondition(status, std::move(containers));
}

void putKubeletConditions(PodStatus& status, const PodSpec& spec, const RuntimeStatus& runtime,
                          const PodStatus& previous) {
  putCondition(
      status, runtime.sandboxReady ? met(condition::readyToStart) : unmet(condition::readyToStart));
  putCondition(status, initialized(status, spec, previous));
  putReadiness(status, spec);
  putCondition(status, met(condition::scheduled));
  if (canRestartAll(spec)) putCondition(status, allRestarting(status, spec, runtime, previous));
}

void putResize(PodStatus& status, const Resize& resize) {
  const auto put = [&](std::string_view type, const Resize::Cause& cause) {
    putCondition(status, {std::string(type), ConditionStatus::isTrue, cause.reason, cause.message});
  };
  if (resize.pending) put(condition::resizePending, *resize.pending);
  if (resize.inProgress) put(condition::resizeInProgress, *resize.inProgress);
}

}  // namespace podproof::status
