// Rules about an end, a startup or a report that comes too late.
#include <fmt/core.h>

#include "jobs/audit/patience.hpp"

namespace podproof::audit {
namespace {

using kube::Time;

/// A deleted pod's containers are being stopped, so the kubelet knows of each exit at once.
constexpr Time slackWhenDeleted = 45;

Time idleFor(const Step& step, const Member& member) {
  return member.after.idleSince == 0 ? 0 : step.after.clock - member.after.idleSince;
}

void checkEnd(Step& step, const Member& last) {
  // Sidecars are stopped last, within the grace period.
  const Time grace = step.any(&Member::running) ? step.now.terminationGracePeriodSeconds : 0;
  Time idle = idleFor(step, last);
  // Until the deletion began, it may have been waiting to restart.
  if (const std::optional<Time>& deadline = step.now.deletionTimestamp) {
    idle = std::min(idle, step.after.clock - (*deadline - step.after.gracePeriod.value_or(0)));
  }
  if (idle <= grace + slack) return;
  step.reportState(
      Rule::eventuallyTerminal, nullptr,
      phaseChange(step,
                  fmt::format("nothing has been left to run for {}, but the pod has not ended",
                              describeDuration(idle)),
                  step.after.deleting ? fixedBy(model::Switch::terminalBeforeDelete) : KnownBug()));
}

/// When the pod had to be stopped, whatever its containers do; 0 if there is no such time.
Time dueTime(const kube::Event& pod) {
  // The last delete moves the timestamp back to the start of the grace period.
  if (pod.deletionTimestamp)
    return *pod.deletionTimestamp + (pod.graceIsOver() ? pod.terminationGracePeriodSeconds : 0);
  if (!pod.activeDeadlineSeconds || pod.startTime == 0) return 0;
  return pod.startTime + *pod.activeDeadlineSeconds + pod.terminationGracePeriodSeconds;
}

void checkOverdue(Step& step) {
  const Time due = dueTime(step.now);
  if (due == 0 || step.after.clock - due <= patience) return;
  step.reportState(
      Rule::eventuallyTerminal, nullptr,
      phaseChange(step, fmt::format("the pod's {} ran out {} ago, but it has not ended",
                                    step.after.deleting ? "grace period" : "deadline",
                                    describeDuration(step.after.clock - due))));
}

void checkStartup(Step& step, const Member& member) {
  Time allowed = slack;
  if (const std::optional<kube::Probe>& probe = member.spec.startupProbe) {
    allowed +=
        Time{probe->initialDelaySeconds} + step.now.terminationGracePeriodSeconds +
        Time{probe->failureThreshold} * std::max(probe->periodSeconds, probe->timeoutSeconds);
  }
  const Time idle = idleFor(step, member);
  if (idle == 0 || idle <= allowed) return;
  const bool restartedSidecar = member.role == Role::sidecar && member.status.restartCount > 0;
  step.reportState(Rule::startupEventuallyResolves, &member,
                   stateChange(member,
                               fmt::format("the container has run for {} without being marked as "
                                           "started or killed",
                                           describeDuration(idle)),
                               restartedSidecar ? reportedAs(132826) : KnownBug()));
}

void checkLateExit(Step& step, const Member& member) {
  const kube::ContainerState* stop = member.stop();
  // A node that was switched off could not report.
  if (stop == nullptr || !member.wasRunning() || member.after.endedRun != member.before.run ||
      stop->finishedAt == 0 || lostWithNode(*stop)) {
    return;
  }
  // The kubelet dates ContainersReady when it notices the exit, however late its write arrives.
  const kube::Condition* noticed = step.now.condition("ContainersReady");
  const bool dated =
      member.serves() && step.before.containersReady() && noticed != nullptr && !noticed->isTrue;
  const Time shownUntil = dated ? std::max(noticed->lastTransitionTime, step.before.clock)
                          : step.followsGap() ? step.before.clock
                                              : step.after.clock;
  const Time lag = shownUntil - stop->finishedAt;
  if (lag <= (step.before.deleting ? slackWhenDeleted : slack)) return;
  step.report(Rule::statusEventuallyMatchesRuntime, &member,
              stateChange(member,
                          fmt::format("the container was shown running for {} after it had exited",
                                      describeDuration(lag)),
                          step.after.deleting && step.members.size() > 1 ? reportedAs(106896)
                                                                         : KnownBug()));
}

// A first start is not judged: the kubelet reports nothing while it pulls another image.
void checkLateRestart(Step& step, const Member& member) {
  const Time start = member.status.state.startedAt;
  if (!member.wasTerminated() || !member.newRun() || start == 0) return;
  if (const Time lag = step.before.clock - start; lag > slack) {
    step.report(
        Rule::statusEventuallyMatchesRuntime, &member,
        stateChange(member,
                    fmt::format("the container was shown terminated for {} after it had restarted",
                                describeDuration(lag))));
  }
}

}  // namespace

void checkProgress(Step& step) {
  for (const Member& member : step.members) {
    checkLateExit(step, member);
    checkLateRestart(step, member);
  }
  // Without its spec, a pod's restart policy and probes are not known.
  if (step.isTerminal() || step.now.containers.empty()) return;
  if (const Member* last = lastToEnd(step, step.after.deleting)) return checkEnd(step, *last);
  checkOverdue(step);
  if (step.after.deleting) return;
  for (const Member& member : step.members) {
    if (member.running() && member.serves()) checkStartup(step, member);
  }
}

}  // namespace podproof::audit
