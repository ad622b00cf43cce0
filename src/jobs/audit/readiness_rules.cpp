// Rules about `ready`, `started` and the conditions made from them.
#include <fmt/core.h>

#include "jobs/audit/step.hpp"

namespace podproof::audit {
namespace {

using kube::Time;
using model::Switch;

/// Times are cut to seconds, and can come from two machines.
constexpr Time clockTolerance = 2;

std::string describeFlags(const ContainerMemory& container) {
  return fmt::format("{}, ready {}{}", describeState(container), container.ready(),
                     container.started ? fmt::format(", started {}", *container.started) : "");
}

Evidence flagChange(const Member& member, std::string message, KnownBug bug = {},
                    std::optional<Severity> severity = {}) {
  return {std::move(message), describeFlags(member.before), describeFlags(member.after), bug,
          severity};
}

Evidence conditionChange(const Step& step, std::string message,
                         std::optional<Severity> severity = {}) {
  return {std::move(message),
          describeReadiness(step.before),
          describeReadiness(step.after),
          {},
          severity};
}

void checkFlags(Step& step, const Member& member) {
  if (member.status.ready && member.status.started == false) {
    step.reportState(Rule::readyImpliesStarted, &member,
                     flagChange(member, "the container is ready, but has not started",
                                member.running() ? reportedAs(136047) : KnownBug()));
  } else if (member.status.ready && (member.waiting() || member.terminated())) {
    step.reportState(Rule::readyReflectsReality, &member,
                     flagChange(member, "the container is ready, but is not running"));
  }
  if (!member.keepsRunning() || step.after.deleting || step.isTerminal()) return;
  const bool unprobed = !step.now.containers.empty() && !member.spec.readinessProbe;
  if (member.before.started == true && member.status.started == false) {
    step.report(Rule::kubeletRestartPreservesStatus, &member,
                flagChange(member, "the container kept running, but is no longer marked as started",
                           fixedBy(Switch::keepReadyOnRestart)));
  } else if (unprobed && member.before.ready() && !member.status.ready && !step.mayRestartAll()) {
    step.report(
        Rule::kubeletRestartPreservesStatus, &member,
        flagChange(member,
                   "the container kept running and has no readiness probe, but turned unready"));
  }
}

/// A time by which the container's present flags had been set; 0 if the event gives none.
Time flaggedBy(const Step& step, const Member& member) {
  const Time start = member.status.state.startedAt;
  const kube::Condition* all = step.now.condition("ContainersReady");
  const bool allReady = all != nullptr && all->isTrue;
  // This one is by the node's own clock, like the start.
  if (allReady && all->lastTransitionTime >= start) return all->lastTransitionTime;
  if (step.now.writtenAt != 0) return step.now.writtenAt >= start ? step.now.writtenAt : 0;
  // The condition never turned False in between, so the new run was ready from its start.
  return allReady && all->lastTransitionTime != 0 && member.newRun() ? start : 0;
}

void checkProbeDelay(Step& step, const Member& member) {
  const auto delayOf = [](bool passed, const std::optional<kube::Probe>& probe) {
    return passed && probe ? probe->initialDelaySeconds : 0;
  };
  const kube::ContainerStatus& status = member.status;
  const Time delay =
      std::max(delayOf(status.ready, member.spec.readinessProbe),
               delayOf(status.started.value_or(status.ready), member.spec.startupProbe));
  if (delay == 0 || !member.running() || status.state.startedAt == 0) return;
  const Time flagged = flaggedBy(step, member);
  if (flagged == 0 || flagged + clockTolerance >= status.state.startedAt + delay) return;
  step.reportState(Rule::probeGatesRespected, &member,
                   flagChange(member,
                              fmt::format("the container was {} {} after its start, but its probe "
                                          "first runs after {}",
                                          status.ready ? "ready" : "marked as started",
                                          describeDuration(flagged - status.state.startedAt),
                                          describeDuration(delay)),
                              status.restartCount > 0 ? reportedAs(141473) : KnownBug()));
}

void checkConditions(Step& step) {
  const PodMemory& after = step.after;
  const bool comparable = step.now.readinessGates.empty() &&
                          step.now.condition("Ready") != nullptr &&
                          step.now.condition("ContainersReady") != nullptr;
  if (comparable && after.ready() && !after.containersReady()) {
    step.reportState(Rule::readyMatchesContainers, nullptr,
                     conditionChange(step, "the pod is Ready, but its containers are not"));
  } else if (comparable && !after.ready() && after.containersReady()) {
    step.reportState(Rule::readyMatchesContainers, nullptr,
                     conditionChange(step,
                                     "only Ready is False, as when the node controller has "
                                     "lost touch with the node",
                                     Severity::note));
  }
  // A gate that closes reaches Ready a moment later, so only the turn to True is judged.
  if (!step.isFirst() && after.ready() && !step.before.ready() && !after.gatesOpen &&
      !step.before.gatesOpen && !step.followsGap()) {
    step.report(Rule::probeGatesRespected, nullptr,
                conditionChange(step, "the pod turned Ready, but a readiness gate is not True"));
  }
  if (!after.ready() && !after.containersReady()) return;
  if (const Member* unready = step.find([](const Member& member) {
        return member.serves() && member.after.listed && !member.status.ready;
      })) {
    step.reportState(Rule::readyReflectsReality, nullptr,
                     conditionChange(step, fmt::format("the pod is shown ready, but its container "
                                                       "{} is not",
                                                       unready->after.name)));
  }
}

}  // namespace

void checkReadiness(Step& step) {
  for (const Member& member : step.members) {
    // For a plain init container, `ready` means that it has succeeded.
    if (!member.serves()) continue;
    checkFlags(step, member);
    checkProbeDelay(step, member);
  }
  checkConditions(step);
}

}  // namespace podproof::audit
