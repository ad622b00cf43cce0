#include "jobs/audit/rules.hpp"

namespace podproof::audit {

std::string_view nameOf(Severity severity) {
  return severity == Severity::error ? "error" : severity == Severity::warning ? "warning" : "note";
}

const std::vector<RuleInfo>& ruleTable() {
  using enum Rule;
  using enum Severity;
  using enum Needs;
  // clang-format off
  static const std::vector<RuleInfo> table = {
    {terminalPhaseImmutable, "terminal-phase-immutable", error, history,
     "Succeeded and Failed never change to another phase"},
    {succeededMeansAllExitedZero, "succeeded-means-all-exited-zero", error, snapshot,
     "In a Succeeded pod every app container has exited with 0"},
    {terminalImpliesStopped, "terminal-implies-stopped", error, snapshot,
     "The kubelet ends a pod only after its containers have stopped"},
    {terminalNotReady, "terminal-not-ready", error, snapshot,
     "The kubelet does not show a pod that has ended as Ready"},
    {terminalStaysStopped, "terminal-stays-stopped", warning, history,
     "Nothing starts in a pod that has ended"},
    {terminalBeforeRemoval, "terminal-before-removal", error, history,
     "A gracefully deleted pod gets a terminal phase before it is removed"},
    {terminalReasonImpliesTerminalPhase, "terminal-reason-implies-terminal-phase", warning, snapshot,
     "A pod that was evicted, rejected or shut down has a terminal phase"},
    {noReturnToPending, "no-return-to-pending", warning, history,
     "A Running pod does not return to Pending"},
    {phaseNeverUnknown, "phase-never-unknown", warning, snapshot,
     "The phase is never Unknown"},
    {kubeletRestartPreservesStatus, "kubelet-restart-preserves-status", warning, snapshot,
     "A restarted kubelet neither rejects a pod that ran nor forgets that it started"},
    {noFalseSuccess, "no-false-success", error, snapshot,
     "Exit code 0 is shown only for a container that exited with 0"},
    {exitCodeTruthful, "exit-code-truthful", warning, snapshot,
     "An exit code comes from the runtime and does not change"},
    {terminatedStaysTerminated, "terminated-stays-terminated", error, history,
     "A container that must not restart stays terminated"},
    {neverMeansNoRestart, "never-means-no-restart", error, snapshot,
     "Under the restart policy Never a container runs at most once"},
    {noResetToWaiting, "no-reset-to-waiting", warning, history,
     "A container that has run is not shown as new again"},
    {containerStatusesKept, "container-statuses-kept", warning, history,
     "A container's status never vanishes"},
    {lastStateKept, "last-state-kept", warning, history,
     "A container's last termination is not cleared"},
    {restartRecordsLastState, "restart-records-last-state", warning, history,
     "A restarted container shows how its previous run ended"},
    {restartCountMonotonic, "restart-count-monotonic", warning, history,
     "A restart count never falls"},
    {restartCountAccurate, "restart-count-accurate", warning, history,
     "The restart count rises when the container is replaced, and only then"},
    {initOrder, "init-order", warning, snapshot,
     "Init containers run in order, all of them, before the app"},
    {initDoneWhileAppRuns, "init-done-while-app-runs", warning, snapshot,
     "While an app container runs, the init containers are shown as done"},
    {reinitReportsPending, "reinit-reports-pending", warning, snapshot,
     "A pod that initializes again is Pending"},
    {readyImpliesStarted, "ready-implies-started", warning, snapshot,
     "A ready container has started"},
    {readyMatchesContainers, "ready-matches-containers", warning, snapshot,
     "Without readiness gates, Ready equals ContainersReady"},
    {readyReflectsReality, "ready-reflects-reality", warning, snapshot,
     "Only running containers are ready, and a pod is Ready only if they all are"},
    {probeGatesRespected, "probe-gates-respected", warning, clock,
     "Nothing is ready or started before its probes and gates can have passed"},
    {readyConverges, "ready-converges", warning, clock,
     "Ready follows ContainersReady back to True"},
    {eventuallyTerminal, "eventually-terminal", warning, clock,
     "A pod gets a terminal phase once its containers have ended for good, or its time is up"},
    {eventuallyRestarted, "eventually-restarted", warning, clock,
     "A container that should restart does so within the longest back-off"},
    {startupEventuallyResolves, "startup-eventually-resolves", warning, clock,
     "A running container is marked as started, or is killed by its startup probe"},
    {statusEventuallyMatchesRuntime, "status-eventually-matches-runtime", warning, history,
     "A container's exit or restart is reported promptly"},
    {podIpStable, "pod-ip-stable", warning, history,
     "A pod keeps its IP address while it keeps its sandbox, and when it ends"},
    {resizeStatusAccurate, "resize-status-accurate", warning, history,
     "A resize starts with a change of the spec and ends when the resources match it"},
    {nodeNameImmutable, "node-name-immutable", error, history,
     "A bound pod stays on its node"},
    {deletionIrreversible, "deletion-irreversible", error, history,
     "A deletion is not undone, and its grace period only shrinks"},
  };
  // clang-format on
  return table;
}

}  // namespace podproof::audit
