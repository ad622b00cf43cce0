// The pod worker's rounds: it takes an update, waits for a fresh look at the runtime, reports a
// status, and then acts. The acting is in runtime.cpp.
#include "model/steps.hpp"

namespace podproof::model {
namespace {

Status report(const Config& m, State& s, const Runtime& runtime, const Bool& stopped,
              const Kill& kill) {
  Call call(CallKind::sync, s.kubelet.worker.pod);
  call.runtime = runtime;
  for (const std::size_t i : m.all()) call.views[i] = viewOf(m, s, i, runtime.containers[i]);
  call.stopped = stopped;
  call.pastDeadline = s.node.pastDeadline;
  call.reason = kill.reason;
  call.disruptionTarget = kill.disruptionTarget;
  return callManager(m, s, call);
}

/// Starts the next stage's round with the same pod, unless a newer update waits.
void advance(State& s, Stage from, Stage to) {
  Worker& worker = s.kubelet.worker;
  when(worker.stage == from, [&] { worker.stage = to; });
  when(!worker.pending, [&] {
    worker.pending = true;
    worker.next = worker.pod;
  });
  endRound(s);
}

void act(const Config& m, State& s, const Status& reported) {
  s.kubelet.worker.plan = planActions(m, s, reported);
  s.kubelet.worker.round = Round::acting;
  beginProbing(m, s);
}

/// SyncPod, SyncTerminatingPod and SyncTerminatedPod, each as far as its first report.
void stagedRound(const Config& m, State& s) {
  Worker& worker = s.kubelet.worker;
  const Sym<Stage> stage = worker.takenAs;
  Kill kill;
  when(stage == Stage::terminating, [&] { kill = worker.kill; });
  const Status status = report(m, s, worker.seen, stage == Stage::terminated, kill);

  when(stage == Stage::terminated, [&] { worker.round = Round::cleaning; })
      .orWhen(stage == Stage::terminating,
              [&] {
                // The override is not applied to the later reports.
                ir::clear(worker.kill);
                worker.round = Round::stopping;
              })
      .orWhen(m.has(Switch::delayTerminalPhase) && status.terminal(),
              [&] { advance(s, Stage::sync, Stage::terminating); })
      .otherwise([&] { act(m, s, status); });
}

/// syncPod before 1.22.
void plainRound(const Config& m, State& s) {
  Worker& worker = s.kubelet.worker;
  when(worker.takenAs == Stage::terminating, [&] {
    Call call(CallKind::fail, worker.pod);
    call.reason = worker.kill.reason;
    callManager(m, s, call);
    ir::clear(worker.kill);
    worker.round = Round::stopping;
  }).otherwise([&] {
    const Status status = report(m, s, worker.seen, false, Kill());
    when(worker.pod.deleted || status.phase == Phase::Failed, [&] {
      worker.round = Round::stopping;
    }).otherwise([&] { act(m, s, status); });
  });
}

void addReportingSteps(const Config& m, Steps& steps) {
  // Taking the pod and listing the runtime can come in either order, with anything between them.
  steps.must({"worker.take", actor::worker, "takes the pod, and waits for the runtime cache"},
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

  steps.must({"pleg.relist", actor::kubelet, "lists the runtime into its cache"}, [](State& s) {
    Worker& worker = s.kubelet.worker;
    require(!worker.stage.in(Stage::none, Stage::finished));
    require(worker.round.in(Round::idle, Round::taken));
    worker.fresh = true;
    worker.seen = s.node.runtime;
  });

  steps.must({"worker.report", actor::worker, "caches a status for the pod that it took"},
             [&m](State& s) {
               require(s.kubelet.worker.round == Round::taken && s.kubelet.worker.fresh);
               if (m.has(Switch::workerStages)) return stagedRound(m, s);
               plainRound(m, s);
             });
}

void addTerminationSteps(const Config& m, Steps& steps) {
  steps.must({"worker.stop-pod", actor::worker, "stops the sandbox"}, [&m](State& s) {
    require(s.kubelet.worker.round == Round::stopping && !s.node.runtime.anyRunning());
    s.node.runtime.sandboxReady = false;
    if (!m.has(Switch::workerStages)) return endRound(s);
    endProbing(s);
    s.kubelet.worker.round = Round::sandboxStopped;
  });
  if (!m.has(Switch::workerStages)) return;

  steps.must({"worker.report-stopped", actor::worker,
              "asks the runtime directly, and finds nothing running"},
             [&m](State& s) {
               require(s.kubelet.worker.round == Round::sandboxStopped);
               if (m.has(Switch::terminalBeforeDelete)) report(m, s, s.node.runtime, true, Kill());
               s.kubelet.worker.round = Round::reportedStopped;
             });

  steps.must(
      {"worker.mark-stopped", actor::worker, "marks the pod as having no running containers"},
      [](State& s) {
        require(s.kubelet.worker.round == Round::reportedStopped);
        advance(s, Stage::terminating, Stage::terminated);
      });

  steps.must({"worker.finish", actor::worker, "cleans up and calls TerminatePod"}, [&m](State& s) {
    require(s.kubelet.worker.round == Round::cleaning);
    callManager(m, s, Call(CallKind::terminate, s.kubelet.worker.pod));
    s.kubelet.worker.stage = Stage::finished;
    s.kubelet.worker.pending = false;
    endRound(s);
  });

  steps.may({"worker.cancel", actor::worker, "gives up starting the pod, which is to terminate"},
            [](State& s) {
              const Worker& worker = s.kubelet.worker;
              require(worker.round == Round::acting && worker.stage == Stage::terminating);
              // The runtime's calls ignore the cancellation, so what is created is also started.
              require(allOf(worker.plan.containers, [](const ContainerPlan& step) {
                return step.start != Starting::launch;
              }));
              endRound(s);
            });
}

}  // namespace

Bool couldHaveRunningContainers(const Config& m, const State& s) {
  const Sym<Stage>& stage = s.kubelet.worker.stage;
  return m.has(Switch::workerStages) &&
         pick(stage == Stage::none, !s.kubelet.sweptUp, stage.in(Stage::sync, Stage::terminating));
}

void endRound(State& s) {
  s.kubelet.worker.round = Round::idle;
  s.kubelet.worker.fresh = false;
  ir::clear(s.kubelet.worker.plan);
}

void addWorkerSteps(const Config& m, Steps& steps) {
  addReportingSteps(m, steps);
  addTerminationSteps(m, steps);
}

}  // namespace podproof::model
