// Rules about a start or a restart that does not come.
#include <fmt/core.h>

#include "jobs/audit/patience.hpp"

namespace podproof::audit {
namespace {

using kube::Time;

/// Each attempt to start a container changes this.
std::uint64_t attemptOf(const Member& member) {
  return std::hash<std::string>()(member.status.containerID) +
         static_cast<std::uint64_t>(member.status.restartCount);
}

void checkRestart(Step& step, const Member& member, Time turnCame) {
  const Time began = member.after.idleSince == 0 ? 0 : std::max(member.after.idleSince, turnCame);
  const Time waited = overdue(step, Rule::eventuallyRestarted, &member, {attemptOf(member), began});
  if (waited == 0) return;
  const bool probedSidecar = step.any(
      [](const Member& other) { return other.role == Role::sidecar && other.spec.startupProbe; });
  step.report(Rule::eventuallyRestarted, &member,
              stateChange(member,
                          fmt::format("the container should restart, but has not for {}",
                                      describeDuration(waited)),
                          probedSidecar && member.isApp() ? reportedAs(137146) : KnownBug()));
}

enum class Hold : std::uint8_t {
  /// The reason says what the user has to mend, as ImagePullBackOff does.
  explained,
  unlisted,
  /// A pull, a mount and a postStart hook all look like this.
  silent,
  /// The attempts to create it, if there are any, leave no trace.
  failedToCreate,
  /// Another attempt would give it another ID.
  created,
  failedToStart
};

Hold holdOf(const Member& member) {
  if (!member.after.listed) return Hold::unlisted;
  const std::string& reason = member.status.state.reason;
  const std::string& id = member.status.containerID;
  if (reason.empty() || reason == "ContainerCreating" || reason == "PodInitializing" ||
      reason == removedForRestart) {
    const std::string& lastID = member.status.lastState.containerID;
    const bool isNew = !member.hasLastState() || (!lastID.empty() && lastID != id);
    return !id.empty() && isNew ? Hold::created : Hold::silent;
  }
  if (reason == "CreateContainerError" || reason == "PreCreateHookError")
    return Hold::failedToCreate;
  if (reason == "RunContainerError" || reason == "CrashLoopBackOff" || reason == "StartError" ||
      reason == "ContainerCannotRun" || reason.ends_with("StartHookError")) {
    return id.empty() ? Hold::failedToCreate : Hold::failedToStart;
  }
  return Hold::explained;
}

void checkStart(Step& step, const Member& member) {
  const Hold hold = holdOf(member);
  if (hold == Hold::explained || (hold == Hold::unlisted && step.now.nodeName.empty())) return;
  // The status has not changed since it was last written. The spec may have.
  const Time began = hold == Hold::unlisted ? 0 : step.now.statusWrittenAt;
  const Time waited = overdue(step, Rule::eventuallyStarted, &member,
                              {attemptOf(member) + (hold == Hold::unlisted), began});
  if (waited == 0) return;

  const auto report = [&](const char* text, bool stuck) {
    step.report(Rule::eventuallyStarted, &member,
                stateChange(member, fmt::format(fmt::runtime(text), describeDuration(waited)),
                            stuck && member.role == Role::init ? reportedAs(126440) : KnownBug(),
                            stuck ? Severity::warning : Severity::note));
  };
  switch (hold) {
    case Hold::unlisted:
      return report("the container has had no status for {}",
                    member.isEphemeral() && kubeletShouldAnswer(step));
    case Hold::silent:
      return report("the container has waited for {}, as for a pull, a volume or a hook", false);
    case Hold::failedToCreate: return report("the container could not be created for {}", false);
    case Hold::created: return report("the container was created {} ago, but never started", true);
    case Hold::failedToStart:
      return report("the container failed to start {} ago, and was not tried again", true);
    case Hold::explained: break;
  }
}

void checkTurn(Step& step, const Member& member, Time turnCame) {
  if (member.stop() == nullptr) {
    if (member.waiting() || !member.after.listed) checkStart(step, member);
  } else if (runsAgain(step, member)) {
    const bool backsOff = member.terminated() || member.after.reason == "CrashLoopBackOff";
    backsOff ? checkRestart(step, member, turnCame) : checkStart(step, member);
  }
}

}  // namespace

void checkStarts(Step& step) {
  // Without its spec, a pod's restart policy is not known.
  if (!step.isLive() || step.now.containers.empty() || step.after.restartingAll ||
      lastToEnd(step, false) != nullptr)
    return;
  // In a new sandbox each container waits for those before it, however long they take.
  bool initialized = true;
  Time turnCame = 0;
  for (const Member& member : step.members) {
    if (initialized || step.appRuns() || member.isEphemeral()) checkTurn(step, member, turnCame);
    if (member.role == Role::init) initialized &= member.succeeded();
    if (member.role == Role::sidecar) initialized &= member.status.started.value_or(false);
    if (!member.isApp())
      turnCame =
          std::max({turnCame, member.status.state.startedAt, member.status.state.finishedAt});
  }
}

}  // namespace podproof::audit
