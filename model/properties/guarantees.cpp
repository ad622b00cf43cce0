#include <algorithm>
#include <array>

#include "model/properties/properties.hpp"

namespace podproof::model {
namespace {

Bool reallyRuns(const State& s) {
  return anyOf(s.node.containers, [](const Truth& truth) { return truth.lastRun == Run::running; });
}

Bool showsRunning(const Status& status) {
  return anyOf(status.containers, [](const ContainerStatus& entry) { return entry.running(); });
}

Bool kubeletWrites(const Transition& t) {
  if (t.step.actor != actor::writer) return false;
  return stays(t) && !ir::same(t.before.api.status, t.after.api.status);
}

Bool kubeletRemoves(const Transition& t) {
  if (t.step.actor != actor::writer) return false;
  return t.before.api.life != t.after.api.life;
}

Bool terminalPhaseImmutable(const Config&, const Transition& t) {
  return implies(stays(t) && t.before.api.status.terminal(),
                 t.before.api.status.phase == t.after.api.status.phase);
}

Bool noFalseSuccess(const Config& m, const State& s) {
  return allOf(m.all(), [&](std::size_t i) {
    const ContainerStatus& entry = s.api.status.containers[i];
    const Truth& truth = s.node.containers[i];
    const Bool claimed = isZero(entry.exit) || isZero(entry.last) ||
                         (m.role(i) == Role::app && s.api.status.phase == Phase::Succeeded);
    const Bool aboutLastRun =
        isZero(entry.exit) && entry.instance != 0 && entry.instance == truth.instance;
    return implies(claimed, truth.everSucceeded) &&
           implies(aboutLastRun, truth.lastRun == Run::succeeded);
  });
}

Bool succeededMeansAllExitedZero(const Config& m, const State& s) {
  return implies(s.api.status.phase == Phase::Succeeded, allOf(m.apps(), [&](std::size_t i) {
                   return s.node.containers[i].lastRun == Run::succeeded &&
                          isZero(s.api.status.containers[i].exit);
                 }));
}

Bool terminalImpliesStopped(const Config&, const Transition& t) {
  return implies(
      kubeletWrites(t) && !t.before.api.status.terminal() && t.after.api.status.terminal(),
      !reallyRuns(t.after) && !showsRunning(t.after.api.status));
}

Bool terminalNotReady(const Config&, const Transition& t) {
  return implies(kubeletWrites(t) && t.after.api.status.terminal(), !t.after.api.status.isReady());
}

Bool terminalBeforeRemoval(const Config&, const Transition& t) {
  const Status& published = t.before.api.status;
  return implies(kubeletRemoves(t),
                 published.terminal() &&
                     ir::same(published.containers, t.before.manager.cache.status.containers));
}

Bool stoppedBeforeRemoval(const Config&, const Transition& t) {
  return implies(kubeletRemoves(t), !reallyRuns(t.before) && !showsRunning(t.before.api.status));
}

Bool pendingOnlyAfterLoss(const Config& m, const Transition& t) {
  const Node& node = t.after.node;
  const std::vector<ContainerStatus>& now = t.after.api.status.containers;
  const auto looksNew = [&](std::size_t i) { return !now[i].running() && !now[i].stopped(); };
  const Bool initializing =
      anyOf(m.inits(), [&](std::size_t i) { return now[i].fresh() || now[i].running(); });
  const Bool newOnesWereLost = allOf(
      m.apps(), [&](std::size_t i) { return implies(looksNew(i), node.containers[i].runLost); });
  return implies(returnsToPending(t),
                 newOnesWereLost && (anyOf(m.apps(), looksNew) ||
                                     (initializing && (node.lostSandbox || node.lostRecord))));
}

Bool terminatedStaysTerminated(const Config& m, const Transition& t) {
  return implies(stays(t), allOf(m.all(), [&](std::size_t i) {
                   return !(isFinal(m, i, shown(t.before, i)) && isRevived(shown(t.after, i)));
                 }));
}

Bool appWaitsForInit(const Config& m, const State& s) {
  const Bool initDone = allOf(m.inRole(Role::init),
                              [&](std::size_t i) { return s.node.containers[i].everSucceeded; });
  return initDone || allOf(m.apps(), [&](std::size_t i) {
           const ContainerStatus& entry = s.api.status.containers[i];
           return s.node.containers[i].lastRun == Run::never && !entry.running() &&
                  !entry.stopped() && !entry.started;
         });
}

Bool noFalseFailure(const Config& m, const State& s) {
  return allOf(m.all(), [&](std::size_t i) {
    const ContainerStatus& entry = s.api.status.containers[i];
    const Truth& truth = s.node.containers[i];
    return implies(entry.exit.in(Exit::error, Exit::rebooted, Exit::retryable, Exit::oomKilled,
                                 Exit::restartsAll) &&
                       entry.instance == truth.instance,
                   truth.lastRun == Run::failed);
  });
}

Bool healthyNotRestarted(const Config& m, const Transition& t) {
  return allOf(m.all(), [&](std::size_t i) {
    const Truth& before = t.before.node.containers[i];
    const Bool healthy =
        anyOf(std::array{Answer::ok, Answer::redirectToOtherHost}, [&](Answer answer) {
          return passes(m.cluster.controlPlane(), answer) && before.answer == answer;
        });
    return implies(before.stoppedAlone && healthy,
                   t.after.node.containers[i].instance == before.instance);
  });
}

Bool readyConverges(const Config& m, const State& s) {
  const Bool healthy = allOf(m.all(), [&](std::size_t i) {
    const ContainerProbes& probes = s.kubelet.containers[i].probes;
    const Bool running = s.node.containers[i].lastRun == Run::running;
    if (!m.serves(i)) return m.role(i) == Role::ephemeral || !running;
    const auto& startup = m.pod.containers[i].startup;
    return running && probes.readiness.result != Result::failed &&
           (startup.empty() || std::ranges::count(startup, Answer::ok) > 0);
  });
  const Bool wanted = s.api.life == Life::live && !s.api.status.terminal() &&
                      !s.manager.cache.status.terminal() && !hookHangs(s) &&
                      implies(m.pod.readinessGate, s.api.status.gate);
  return implies(healthy && wanted, s.api.status.isReady());
}

Bool availableConverges(const Config& m, const State& s) {
  const Bool due = s.api.life == Life::live && s.api.status.isReady() && !s.api.status.terminal();
  return implies(m.pod.owner != Owner::none && due, s.controller.countsAvailable);
}

Bool deletedPodEnds(const Config& m, const State& s) {
  // The object of a static pod is a mirror, whose deletion is not meant to stop anything.
  const Bool deleted = m.pod.isStatic ? s.node.manifestRemoved : s.api.deleted();
  return implies(deleted && s.node.power != Power::off,
                 s.api.life.in(Life::expired, Life::gone) && !reallyRuns(s));
}

}  // namespace

std::vector<Property> guarantees() {
  const Standing guarantee = Standing::guarantee;
  return {
      {"terminal-phase-immutable", guarantee,
       "Once the API shows Succeeded or Failed, the phase never changes.", nullptr,
       terminalPhaseImmutable},
      {"no-false-success", guarantee,
       "The API shows exit code 0, or Succeeded, only for containers that really exited 0.",
       noFalseSuccess},
      {"succeeded-means-all-exited-zero", guarantee,
       "In a Succeeded pod, every app container's last run exited 0, and is shown so.",
       succeededMeansAllExitedZero},
      {"terminal-implies-stopped", guarantee,
       "The kubelet makes the phase terminal only when no container runs, or is shown running.",
       nullptr, terminalImpliesStopped},
      {"terminal-not-ready", guarantee,
       "No write of the kubelet leaves a terminal phase with Ready True.", nullptr,
       terminalNotReady},
      {"status-belongs-to-uid", guarantee,
       "A pod's status is never written to another pod of the same name.",
       [](const Config&, const State& s) { return !s.api.replacementWritten; }},
      {"terminal-before-removal", guarantee,
       "The kubelet removes a pod only after publishing a terminal phase and its final container "
       "states.",
       nullptr, terminalBeforeRemoval},
      {"stopped-before-removal", guarantee,
       "The kubelet removes a pod only when no container runs, or is shown running.", nullptr,
       stoppedBeforeRemoval},
      {"pending-only-after-loss", guarantee,
       "Running returns to Pending only while the pod initializes again after a loss, or shows as "
       "new just those app containers whose last run's record was lost, removed by an eviction or "
       "by RestartAllContainers, or "
       "displaced by a start that did not finish.",
       nullptr, pendingOnlyAfterLoss},
      {"terminated-stays-terminated", guarantee,
       "A terminated container that must not restart is never shown otherwise.", nullptr,
       terminatedStaysTerminated},
      {"app-waits-for-init", guarantee,
       "Until every init container has succeeded, no app container runs or is shown as having run.",
       appWaitsForInit},
      {"no-false-failure", guarantee, "An error exit is shown only for a run that ended in one.",
       noFalseFailure},
      {"deletion-irreversible", guarantee,
       "A deleted pod stays deleted, and its grace period never grows or is cleared.", nullptr,
       [](const Config&, const Transition& t) {
         return !(Count(t.after.api.life) < Count(t.before.api.life));
       }},
      {"phase-never-unknown", guarantee, "The phase is never Unknown.",
       [](const Config&, const State& s) { return s.api.status.phase != Phase::Unknown; }},
      {"healthy-not-restarted", guarantee,
       "A container is not stopped and restarted while its probes get answers that the control "
       "plane's release calls healthy.",
       nullptr, healthyNotRestarted},
      {"ready-converges", guarantee,
       "A pod whose containers keep running, and pass their probes, becomes Ready.", nullptr,
       nullptr, readyConverges},

      {"available-converges", guarantee,
       "A pod that stays Ready is counted as available in the end.", nullptr, nullptr,
       availableConverges},
      {"deleted-pod-ends", guarantee,
       "While its node is on, a deleted pod stops running, and leaves the API unless a finalizer "
       "holds it. A static pod is deleted by removing its file.",
       nullptr, nullptr, deletedPodEnds},
  };
}

}  // namespace podproof::model
