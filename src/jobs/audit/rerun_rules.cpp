// Rules about whether a container may run again.
#include <fmt/core.h>

#include "jobs/audit/step.hpp"

namespace podproof::audit {
namespace {

using kube::RestartPolicy;

/// The status itself, with no help from earlier ones, shows that there has been more than one run.
bool showsEarlierRun(const Step& step, const Member& member) {
  const kube::ContainerState& last = member.status.lastState;
  const kube::ContainerState& state = member.status.state;
  // A start that failed is counted too, but a watch would have shown it.
  const bool counted = member.after.restartCount > 0 && member.before.newestRun == 0 &&
                       (step.isFirst() || step.followsGap() || last.startedAt != 0);
  if (member.after.run == 0) return counted && member.after.endedRun != 0 && last.startedAt != 0;
  return counted || (last.startedAt != 0 && state.startedAt > last.startedAt);
}

/// Such a restart removes the record of each run, and the statuses that show it can be skipped.
bool mayRestartWithAll(const Step& step, const Member& member) {
  if (!step.mayRestartAll() || member.isEphemeral()) return false;
  return step.restartsAllNow() || step.isFirst() || step.followsGap() || !member.hasLastState() ||
         step.any([](const Member& other) {
           return other.after.lastReason == removedForRestart ||
                  restartsAll(other.spec, other.status.lastState);
         });
}

/// A new sandbox stops everything first, so the one that this container ran in is still there.
bool laterOneKeepsRunning(const Step& step, const Member& member) {
  return step.any([&](const Member& other) { return &other > &member && other.keepsRunning(); });
}

/// With a policy of its own, an init container runs again whenever the pod gets a new sandbox.
bool mayRunInNewSandbox(const Step& step, const Member& member) {
  if (member.role != Role::init || !member.spec.restartPolicy ||
      step.now.restartPolicy == RestartPolicy::never) {
    return false;
  }
  const bool failedByItself = member.wasTerminated() && member.before.exitCode != 0 &&
                              step.before.sandboxIsReady() && member.before.reason == "Error";
  return !failedByItself && !laterOneKeepsRunning(step, member);
}

bool checkLeftFinalExit(Step& step, const Member& member) {
  if (!member.wasTerminated() || !(member.running() || member.waiting()) ||
      step.restartsAfter(member, member.before.exitCode)) {
    return false;
  }
  step.report(
      Rule::terminatedStaysTerminated, &member,
      member.isEphemeral()
          ? stateChange(member, "the exit of an ephemeral container is final", reportedAs(124176))
          : stateChange(member,
                        fmt::format("under the policy {} this exit was final",
                                    nameOf(step.policyOf(member))),
                        fixedBy(model::Switch::kubeletTransitionCheck)));
  return true;
}

void checkSecondRun(Step& step, const Member& member) {
  const KnownBug bug = member.isEphemeral()                             ? reportedAs(124176)
                       : step.now.restartPolicy == RestartPolicy::never ? reportedAs(51142)
                                                                        : KnownBug();
  const auto report = [&](const char* message, Severity severity) {
    step.report(
        Rule::neverMeansNoRestart, &member,
        countChange(member, message, severity == Severity::note ? KnownBug() : bug, severity));
  };
  if (member.newRun()) return report("the container ran a second time", Severity::error);
  if (!member.after.ranAgain || member.before.ranAgain) return;
  if (member.isEphemeral() || member.before.newestRun != 0) {
    return report("the container ran a second time", Severity::warning);
  }
  // A deletion raises the generation too.
  const bool specChanged = step.now.generation > (step.after.deleting ? 2 : 1);
  report("the container ran a second time, unless its image was changed",
         specChanged ? Severity::note : Severity::warning);
}

/// How the run before the new one ended, if that was shown.
std::optional<int> previousExit(const Member& member) {
  const ContainerMemory& before = member.before;
  if (before.endedRun == before.newestRun) return before.endedCode;
  if (runOf(member.status.lastState, {}) == before.newestRun) return member.after.lastExitCode;
  return {};
}

void checkCause(Step& step, const Member& member) {
  const std::optional<int> code = previousExit(member);
  if (!code) return;
  const RestartPolicy policy = step.policyOf(member);
  if (member.role == Role::init && code == 0 && laterOneKeepsRunning(step, member)) {
    step.report(
        Rule::restartHasCause, &member,
        countChange(member, "the init container had succeeded, and ran again in the same sandbox"));
    return;
  }
  // Under OnFailure, a container that a probe or a new sandbox stops restarts even after exit 0.
  const bool wasFinal =
      policy == RestartPolicy::never || (member.wasTerminated() && member.isApp());
  if (wasFinal && !step.restartsAfter(member, *code)) {
    step.report(Rule::restartHasCause, &member,
                countChange(member, fmt::format("the container ran again, but neither the policy "
                                                "{} nor a rule restarts it after exit code {}",
                                                nameOf(policy), *code)));
  }
}

}  // namespace

void checkReruns(Step& step) {
  for (const Member& member : step.members) {
    member.after.ranAgain =
        member.before.ranAgain || member.newRun() || showsEarlierRun(step, member);
    if (member.respecified || mayRestartWithAll(step, member) || mayRunInNewSandbox(step, member))
      continue;
    const bool reported = checkLeftFinalExit(step, member);
    if (step.policyOf(member) == RestartPolicy::never && member.spec.restartRules.empty()) {
      checkSecondRun(step, member);
    } else if (member.newRun() && !reported) {
      checkCause(step, member);
    }
  }
}

}  // namespace podproof::audit
