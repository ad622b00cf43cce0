#include "model/kubelet/pod_workers.hpp"

#include "model/kubelet/kubelet.hpp"
#include "model/kubelet/kubelet_pods.hpp"
#include "model/kubelet/pleg.hpp"
#include "model/kubelet/status_manager_steps.hpp"

namespace podproof::model {

void queueUpdate(State& s, const PodCopy& pod) {
  s.kubelet.worker.pending = true;
  s.kubelet.worker.next = pod;
  // UpdatePodFromAllocation.
  for (std::size_t i = 0; i < s.node.sizes.size(); ++i)
    s.kubelet.worker.next.spec.containers[i].size = s.node.sizes[i].allocated;
}

void updatePod(State& s) {
  Worker& worker = s.kubelet.worker;
  const PodCopy& pod = s.kubelet.informer.pod;
  const Runtime& runtime = s.node.runtime;
  when(worker.stage == Stage::none, [&] {
    const Bool over = pod.terminal() && !runtime.anyRunning() && !runtime.sandboxReady;
    worker.stage = pick(over, Stage::terminated, Stage::sync);
  });
  when(worker.stage == Stage::sync && (pod.deleted || pod.terminal()), [&] {
    worker.stage = Stage::terminating;
    worker.deleted = pod.deleted;
  });
  when(worker.stage != Stage::finished, [&] { queueUpdate(s, pod); });
}

void killPodNow(const Config& m, State& s, Reason reason, bool disruptionTarget) {
  Worker& worker = s.kubelet.worker;
  const Informer& informer = s.kubelet.informer;
  require(informer.known == Known::present && !m.pod.isStatic &&
          worker.kill.reason == Reason::none);
  if (m.has(Switch::workerStages)) {
    // Later than this the request changes nothing.
    require(worker.stage == Stage::sync ||
            (worker.stage == Stage::terminating &&
             worker.round.in(Round::idle, Round::taken, Round::acting)));
    dispatch(m, s);
    when(worker.stage == Stage::sync, [&] {
      worker.stage = Stage::terminating;
      worker.evicted = reason != Reason::Terminated;
    });
  } else {
    // The victim was active when it was chosen, but can have ended since.
    require(worker.stage == Stage::sync);
    worker.pending = true;
    worker.next = informer.pod;
  }
  worker.kill.reason = reason;
  worker.kill.disruptionTarget = disruptionTarget && m.has(Switch::kubeletDisruptionTarget);
}

void advance(State& s, Stage from, Stage to) {
  Worker& worker = s.kubelet.worker;
  when(worker.stage == from, [&] { worker.stage = to; });
  when(!worker.pending, [&] {
    worker.pending = true;
    worker.next = worker.pod;
  });
  endRound(s);
}

void endRound(State& s) {
  s.kubelet.worker.round = Round::idle;
  s.kubelet.worker.fresh = false;
  ir::clear(s.kubelet.worker.plan);
}

Bool couldHaveRunningContainers(const Config& m, const State& s) {
  const Sym<Stage>& stage = s.kubelet.worker.stage;
  return m.has(Switch::workerStages) &&
         pick(stage == Stage::none, !s.kubelet.sweptUp, stage.in(Stage::sync, Stage::terminating));
}

Bool isEvicted(const State& s) {
  return s.kubelet.worker.evicted || s.kubelet.informer.pod.reason == Reason::Evicted;
}

Bool shouldPodContentBeRemoved(const Config& m, const State& s) {
  const Worker& worker = s.kubelet.worker;
  const Informer& informer = s.kubelet.informer;

  if (m.has(Switch::workerStages)) {
    const Bool stopped = worker.stage.in(Stage::terminated, Stage::finished);
    return (isEvicted(s) && implies(m.has(Switch::recordsKeptUntilStopped), stopped)) ||
           (worker.deleted && stopped);
  }
  const Bool looksQuiet = quiet(m, kubeletsStatus(s)) || allOf(m.apps(), [&](std::size_t i) {
                            return !s.node.runtime.containers[i].running();
                          });
  return isEvicted(s) || informer.known == Known::removed ||
         (m.has(Switch::deleteWaitsForContainers) && informer.pod.deleted && looksQuiet);
}

void addWorkerSteps(const Config& m, Steps& steps) {
  // Taking the pod and listing the runtime can come in either order, with anything between them.
  steps.must({"worker.take", actor::worker, "takes the pod, and waits for the runtime cache",
              "pkg/kubelet/pod_workers.go:podWorkerLoop"},
             [&m](State& s) {
               Worker& worker = s.kubelet.worker;
               require(worker.round == Round::idle && worker.pending);
               worker.pod = worker.next;
               worker.pending = false;
               worker.round = Round::taken;
               worker.takenAs = worker.stage;
               // Before 1.22 a request to kill was a kind of update.
               when(!m.has(Switch::workerStages) && worker.kill.reason != Reason::none,
                    [&] { worker.takenAs = Stage::terminating; });
             });
  addRelistStep(steps);
  addReportStep(m, steps);

  addSyncTerminatingPodSteps(m, steps);
  if (!m.has(Switch::workerStages)) return;
  steps.must({"worker.mark-stopped", actor::worker, "marks the pod as having no running containers",
              "pkg/kubelet/pod_workers.go:completeTerminating"},
             [](State& s) {
               require(s.kubelet.worker.round == Round::reportedStopped);
               advance(s, Stage::terminating, Stage::terminated);
             });

  addSyncTerminatedPodStep(m, steps);
  addCancelStep(steps);
}

}  // namespace podproof::model
