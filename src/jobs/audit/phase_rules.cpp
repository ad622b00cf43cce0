// Rules about the pod's phase and reason.
#include <fmt/core.h>

#include "bridge/pod_status.hpp"
#include "bridge/reasons.hpp"
#include "jobs/audit/step.hpp"

namespace podproof::audit {
namespace {

using kube::Phase;
using model::Switch;

bool isRejection(std::string_view reason) {
  return bridge::knownReason(reason) == model::Reason::Rejected;
}

/// The kubelet ended a pod that it had admitted.
bool isKill(std::string_view reason) {
  const model::Reason known = bridge::readReason(reason);
  return known != model::Reason::none && known != model::Reason::Rejected;
}

/// The pod garbage collector sets Failed and leaves the rest of the status as it is.
bool endedByPodGC(const kube::Event& pod) {
  if (pod.phase != Phase::failed || isKill(pod.reason)) return false;
  const kube::Condition* target = pod.condition(bridge::disruptionType);
  if (target != nullptr && target->reason == bridge::disruptedByPodGC) return true;
  if (!pod.statusWriter.empty()) return pod.statusWriter == "kube-controller-manager";
  // It adds no condition on an out-of-service node, where it takes only deleted pods. The kubelet
  // gives a reason when it ends a pod early.
  return pod.deletionTimestamp && bridge::readReason(pod.reason) == model::Reason::none;
}

KnownBug causeOfFlip(const Step& step) {
  if (isRejection(step.now.reason)) return {};
  if (step.now.phase == Phase::pending) return fixedBy(Switch::keepTerminatedEntry);
  if (isKill(step.before.reason)) {
    return step.isTerminal() ? KnownBug() : fixedBy(Switch::keepCachedTerminal);
  }
  if (!step.after.deleting) return {};
  return fixedBy(step.isTerminal() ? Switch::terminateNeverZero : Switch::terminateUsesCache);
}

void checkEnding(Step& step) {
  if (endedByPodGC(step.now)) return;
  if (const Member* running = step.find(&Member::running)) {
    step.report(Rule::terminalImpliesStopped, running,
                phaseChange(step, "the pod has ended, but the container is shown running",
                            fixedBy(Switch::delayTerminalPhase),
                            running->isEphemeral() ? Severity::warning : Severity::error));
  }
  if (step.after.ready()) {
    step.report(
        Rule::terminalNotReady, nullptr,
        phaseChange(step, "the pod has ended, but Ready is True, so it can still get traffic",
                    fixedBy(Switch::terminalNotReady)));
  }
}

void checkEnded(Step& step) {
  if (step.after.phase != step.before.phase) {
    step.report(Rule::terminalPhaseImmutable, nullptr,
                phaseChange(step, "the phase changed after the pod had ended", causeOfFlip(step)));
    return;
  }
  for (const Member& member : step.members) {
    if (member.running() && (!member.wasRunning() || member.newRun())) {
      step.report(Rule::terminalStaysStopped, &member,
                  stateChange(member, "the container is shown running after the pod has ended"));
    }
  }
  if (step.after.ready() && !step.before.ready()) {
    step.report(Rule::terminalNotReady, nullptr,
                {"the pod turned Ready after it had ended", describeReadiness(step.before),
                 describeReadiness(step.after), fixedBy(Switch::terminalNotReady)});
  }
}

void checkSuccess(Step& step) {
  for (const Member& member : step.members) {
    if (!member.isApp() || member.succeeded()) continue;
    step.reportState(
        Rule::succeededMeansAllExitedZero, &member,
        stateChange(member,
                    "the pod is Succeeded, but the container is not shown to "
                    "have exited with 0",
                    step.after.deleting ? fixedBy(Switch::terminateNeverZero) : KnownBug()));
  }
}

void checkReturnToPending(Step& step) {
  const bool initializing = !step.appRuns() && step.any([](const Member& member) {
    if (member.role == Role::init) return !member.succeeded() || member.newRun();
    return member.role == Role::sidecar && (member.status.started != true || member.newRun());
  });
  const bool restarting = step.restartsAllNow() || step.any([](const Member& member) {
    return member.waiting() && member.after.lastReason == removedForRestart;
  });
  if (restarting) {
    step.report(Rule::noReturnToPending, nullptr,
                phaseChange(step, "the pod initializes again, as all its containers restart", {},
                            Severity::note));
    return;
  }
  if (initializing) {
    step.report(Rule::noReturnToPending, nullptr,
                phaseChange(step, "the pod initializes again, as after the loss of its sandbox", {},
                            Severity::note));
    return;
  }
  const Switch fix = step.after.deleting ? Switch::inferExitWhenDeleted : Switch::inferExitAlways;
  step.report(
      Rule::noReturnToPending, nullptr,
      phaseChange(step, "the pod looks as if it had never run",
                  step.any([](const Member& m) { return m.isApp() && m.fresh(); }) ? fixedBy(fix)
                                                                                   : KnownBug()));
}

void checkRemoval(Step& step) {
  const bool released = step.now.graceIsOver() || step.now.type == kube::EventType::deleted;
  // The kubelet never lets go of a pod that it shows running, so that deletion was forced.
  if (!released || step.now.mirror || step.any(&Member::running)) return;
  if (step.before.gracePeriod.value_or(0) == 0) return;

  // A graceful deletion that someone then forced looks the same, except that the kubelet has not
  // been at work. And before the promise this is every pod's way, which misleads only if it stays.
  const bool promised = step.surelyHas(Switch::terminalBeforeDelete);
  const bool stays = !step.now.finalizers.empty();
  const Severity severity = promised && step.after.stoppedByDeletion ? Severity::error
                            : stays                                  ? Severity::warning
                                                                     : Severity::note;
  step.report(Rule::terminalBeforeRemoval, nullptr,
              phaseChange(step,
                          stays ? "the deletion is complete and only finalizers keep the pod, but "
                                  "its phase is not terminal"
                                : "the pod is removed, and its phase never became terminal",
                          fixedBy(Switch::terminalBeforeDelete), severity));
}

void checkReason(Step& step) {
  const std::string& reason = step.now.reason;
  const bool rejected = isRejection(reason);
  if (!step.isTerminal() && (rejected || isKill(reason))) {
    step.reportState(
        Rule::terminalReasonImpliesTerminalPhase, nullptr,
        phaseChange(step, "the reason says that the pod has ended, but the phase does not",
                    isKill(reason) ? reportedAs(104531) : KnownBug()));
  }
  const bool hadRun = step.before.phase == Phase::running ||
                      step.before.phase == Phase::succeeded ||
                      step.any([](const Member& member) { return member.after.newestRun != 0; });
  if (rejected && hadRun && reason != step.before.reason) {
    step.report(
        Rule::kubeletRestartPreservesStatus, nullptr,
        phaseChange(step,
                    "a pod that had already run was rejected, as when a restarted "
                    "kubelet admits its pods again",
                    reason == "UnexpectedAdmissionError" ? reportedAs(138446) : KnownBug()));
  }
}

}  // namespace

void checkPhase(Step& step) {
  if (kube::isTerminal(step.before.phase)) {
    checkEnded(step);
  } else if (step.isTerminal()) {
    checkEnding(step);
  } else {
    checkRemoval(step);
  }
  if (step.now.phase == Phase::succeeded) checkSuccess(step);
  if (step.now.phase == Phase::pending && step.before.phase == Phase::running) {
    checkReturnToPending(step);
  }
  if (step.now.phase == Phase::unknown) {
    step.reportState(Rule::phaseNeverUnknown, nullptr,
                     phaseChange(step, "no kubelet computes this phase"));
  }
  if (!step.now.reason.empty()) checkReason(step);
}

}  // namespace podproof::audit
