// Rules about how a container's exit is reported, and that the report stays.
#include <fmt/core.h>

#include "jobs/audit/step.hpp"

namespace podproof::audit {
namespace {

using model::Switch;

constexpr std::string_view oomKilled = "OOMKilled";

void checkInventedSuccess(Step& step, const Member& member) {
  const kube::ContainerState& state = member.status.state;
  const bool hasID = !state.containerID.empty() || !member.status.containerID.empty();
  if (!member.succeeded() || !state.reason.empty() || (hasID && state.startedAt != 0)) return;
  // It can also replace a real exit 0, which loses the details but tells no lie.
  const bool trueByLuck = member.before.endedRun != 0 &&
                          member.before.endedRun == member.before.newestRun &&
                          member.before.endedCode == 0;
  step.reportState(
      Rule::noFalseSuccess, &member,
      stateChange(member,
                  "exit code 0 with no reason and no record of a run: the kubelet made it up",
                  fixedBy(state.containerID.empty() ? Switch::terminateNeverZero
                                                    : Switch::createdIsWaiting),
                  trueByLuck ? Severity::warning : Severity::error));
}

void checkChangedExit(Step& step, const Member& member) {
  const ContainerMemory& before = member.before;
  if (before.endedRun == 0) return;
  std::optional<int> code;
  if (member.after.endedRun == before.endedRun) code = member.after.endedCode;
  // The run has just moved into the last state, and can bring another code with it.
  if (member.newRun() && runOf(member.status.lastState, {}) == before.endedRun) {
    code = member.status.lastState.exitCode;
  }
  if (code.value_or(before.endedCode) == before.endedCode) return;
  step.report(code == 0 ? Rule::noFalseSuccess : Rule::exitCodeTruthful, &member,
              {"the exit code of one and the same run changed",
               fmt::format("exit code {}", before.endedCode),
               fmt::format("exit code {}", code.value_or(0))});
}

void checkLostOOMKill(Step& step, const Member& member) {
  if (member.before.reason == oomKilled && member.terminated() && member.sameRun() &&
      member.after.reason != oomKilled) {
    step.report(
        Rule::exitCodeTruthful, &member,
        stateChange(member, "the same run is no longer shown as killed for lack of memory"));
  }
}

void checkInventedFailure(Step& step, const Member& member) {
  const ContainerMemory& before = member.before;
  const bool inState = member.terminated() && member.after.reason == unknownExit;
  const bool inLastState = member.after.lastReason == unknownExit;
  if (!inState && !inLastState) return;
  const bool shownBefore = before.reason == unknownExit || before.lastReason == unknownExit;
  if (shownBefore && !(member.wasRunning() && !member.running() && member.after.run == 0)) return;

  const auto report = [&](const char* message, KnownBug bug, Severity severity) {
    Evidence evidence = stateChange(member, message, bug, severity);
    if (!inState) evidence.after += fmt::format(", last state terminated (137, {})", unknownExit);
    step.report(Rule::exitCodeTruthful, &member, std::move(evidence));
  };
  if (member.wasRunning() || member.wasTerminated()) {
    report("the real exit code was lost; 137 is made up", reportedAs(104107), Severity::warning);
  } else if (step.isFirst() || (step.followsGap() && !inState)) {
    report(
        "the kubelet could not find the container; 137 is made up", reportedAs(104107),
        member.running() || (member.terminated() && !inState) ? Severity::note : Severity::warning);
  } else if (step.after.deleting && (before.listed || !kube::isTerminal(step.before.phase))) {
    report("the pod was deleted while the container waited; 137 is made up", {}, Severity::note);
  } else {
    report("the container was not shown running; 137 is made up",
           before.listed ? KnownBug() : reportedAs(136592), Severity::warning);
  }
}

void checkContradiction(Step& step, const Member& member) {
  const kube::ContainerState& state = member.status.state;
  // A runtime can report this, when it killed another process of the container. It still misleads.
  const bool killedButZero = member.succeeded() && state.reason == oomKilled;
  if (killedButZero || !bridge::reasonFitsCode(state)) {
    step.reportState(Rule::exitCodeTruthful, &member,
                     stateChange(member, "the exit code and its reason contradict each other"));
  }
  // A quick restart shows the exit only as the last state.
  const ContainerMemory& before = member.before;
  if (member.after.lastReason == oomKilled && member.after.lastExitCode == 0 &&
      before.reason != oomKilled && !(before.lastReason == oomKilled && before.lastExitCode == 0)) {
    Evidence evidence =
        stateChange(member, "the last exit code and its reason contradict each other");
    evidence.after += ", last state terminated (0, OOMKilled)";
    step.report(Rule::exitCodeTruthful, &member, std::move(evidence));
  }
}

void checkVanished(Step& step, const Member& member) {
  if (!member.before.listed || member.after.listed) return;
  // Rejection, and eviction before 1.22, replace the whole status on purpose.
  const bool replaced = step.now.phase == kube::Phase::failed && !step.now.reason.empty();
  step.report(Rule::containerStatusesKept, &member,
              stateChange(member, "the container's entry is gone from the pod's status", {},
                          replaced ? Severity::note : Severity::warning));
}

void checkReset(Step& step, const Member& member) {
  const bool hadRun = member.wasRunning() || member.wasTerminated() || member.before.lastExitCode;
  if (!member.fresh() || !hadRun) return;
  // A new sandbox starts by purging the records of init containers.
  if (!member.isApp() && !member.isEphemeral() && !step.appRuns() && !step.after.deleting) return;
  const Switch fix = member.wasTerminated() ? Switch::keepTerminatedEntry
                     : step.after.deleting  ? Switch::inferExitWhenDeleted
                                            : Switch::inferExitAlways;
  step.report(
      Rule::noResetToWaiting, &member,
      stateChange(member, "the container has run, but is shown as if it never had", fixedBy(fix)));
}

}  // namespace

void checkExits(Step& step) {
  for (const Member& member : step.members) {
    checkInventedSuccess(step, member);
    checkChangedExit(step, member);
    checkLostOOMKill(step, member);
    checkInventedFailure(step, member);
    checkContradiction(step, member);
    checkVanished(step, member);
    checkReset(step, member);
  }
}

}  // namespace podproof::audit
