// The rule about postStart hooks. The kubelet stops a container whose hook fails, but the phase
// follows the exit code alone, and only a container that is to restart shows the failure.
#include "jobs/audit/step.hpp"

namespace podproof::audit {
namespace {

PostStart outcomeOf(const Step& step, const Member& member) {
  if (member.running()) return PostStart::fine;
  if (member.after.reason.starts_with("PostStartHookError")) return PostStart::failed;
  // A container is shown running only once its hook has returned.
  const bool neverShownRunning =
      member.terminated() && !step.followsGap() &&
      (member.newRun() ||
       (member.before.kind == kube::StateKind::waiting && member.before.newestRun == 0 &&
        member.after.endedRun != member.before.endedRun));
  if (neverShownRunning && !step.after.deleting) return PostStart::mayHaveFailed;
  return member.before.postStart;
}

}  // namespace

void checkHooks(Step& step) {
  for (const Member& member : step.members) {
    if (!member.spec.postStart || !member.isApp()) continue;
    const PostStart outcome = member.after.postStart = outcomeOf(step, member);
    if (outcome == PostStart::fine || step.now.phase != kube::Phase::succeeded) continue;
    const bool failed = outcome == PostStart::failed;
    step.reportState(
        Rule::postStartFailureShown, &member,
        stateChange(member,
                    failed ? "the pod is Succeeded, but the container's postStart hook failed"
                           : "the pod is Succeeded, but the container was never shown running: its "
                             "postStart hook may have failed",
                    {}, failed && !step.after.deleting ? Severity::warning : Severity::note));
  }
}

}  // namespace podproof::audit
