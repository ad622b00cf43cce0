// Rules that read the condition PodReadyToStartContainers.
#include <fmt/core.h>

#include "jobs/audit/patience.hpp"

namespace podproof::audit {
namespace {

using kube::Time;

/// After a reboot no container has a back-off, so they start with the sandbox.
constexpr Time patienceAfterReboot = 45;

// True while containers wait is no finding: a sandbox comes before the pulls.
void checkRunningWithout(Step& step) {
  const Member* running = step.find(&Member::running);
  if (running == nullptr) return;
  const Member* started =
      step.find([](const Member& member) { return member.running() && !member.sameRun(); });
  if (started != nullptr && step.before.sandboxIsDown() && !step.followsGap()) {
    step.reportState(
        Rule::sandboxConditionAccurate, nullptr,
        phaseChange(
            step,
            fmt::format("the container {} started, but PodReadyToStartContainers stayed False",
                        started->after.name),
            {}, Severity::note));
  }
  // Containers outlive a sandbox that has died until the kubelet has stopped them.
  if (const Time waited =
          overdue(step, Rule::sandboxConditionAccurate, nullptr,
                  {running->after.run, step.now.statusWrittenAt, patienceToStop(step.now)})) {
    step.report(
        Rule::sandboxConditionAccurate, running,
        stateChange(
            *running,
            fmt::format("the container has run for {} while PodReadyToStartContainers is False",
                        describeDuration(waited))));
  }
}

/// In a pod without init containers, a new sandbox starts even a container whose own policy is
/// Never. The API server refuses each status that shows it, so the pod may have no further event.
void checkRefusedRestart(Step& step) {
  if (step.now.restartPolicy == kube::RestartPolicy::never || !step.now.initContainers.empty() ||
      step.appRuns())
    return;
  const Member* once = step.find([&](const Member& member) {
    return member.isApp() && lostWithNode(member.status.state) && step.runsAtMostOnce(member);
  });
  if (once == nullptr || lastToEnd(step, false) != nullptr || step.any(&Member::waiting)) return;
  if (step.before.sandboxIsDown()) {
    step.report(Rule::statusEventuallyMatchesRuntime, once,
                stateChange(*once,
                            "the new sandbox may start this container despite its policy Never; "
                            "the API server then refuses the pod's statuses",
                            {}, Severity::note));
  }
  if (const Time waited =
          overdue(step, Rule::statusEventuallyMatchesRuntime, once,
                  {.began = step.now.statusWrittenAt, .allowed = patienceAfterReboot})) {
    step.report(
        Rule::statusEventuallyMatchesRuntime, once,
        stateChange(
            *once,
            fmt::format(
                "nothing is shown running {} into the new sandbox, as when this container was "
                "restarted despite its policy Never and the API server refuses the status",
                describeDuration(waited))));
  }
}

}  // namespace

void checkSandbox(Step& step) {
  if (!step.isLive()) return;
  if (step.after.sandboxIsDown()) checkRunningWithout(step);
  if (step.after.sandboxIsReady()) checkRefusedRestart(step);
}

}  // namespace podproof::audit
