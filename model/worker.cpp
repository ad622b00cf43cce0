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

Bool hasWork(const Config& m, const State& s) {
  const Worker& worker = s.kubelet.worker;
  return skipsPendingUpdate(m) ? !worker.stage.in(Stage::none, Stage::finished) : worker.pending;
}

void take(const Config& m, State& s) {
  Worker& worker = s.kubelet.worker;
  if (skipsPendingUpdate(m)) dispatch(m, s);
  worker.pod = skipsPendingUpdate(m) ? s.kubelet.informer.pod : worker.next;
  worker.pending = false;
  worker.round = Round::taken;
  worker.takenAs = worker.stage;
  // Before 1.22 a request to kill was a kind of update.
  when(!m.has(Switch::workerStages) && worker.kill.reason != Reason::none,
       [&] { worker.takenAs = Stage::terminating; });
}

void relist(State& s) {
  s.kubelet.worker.fresh = true;
  s.kubelet.worker.seen = s.node.runtime;
}

/// Starts the next stage's round with the same pod, unless a newer update waits.
void advance(const Config& m, State& s, Stage from, Stage to) {
  Worker& worker = s.kubelet.worker;
  when(worker.stage == from, [&] { worker.stage = to; });
  when(!skipsPendingUpdate(m) && !worker.pending, [&] {
    worker.pending = true;
    worker.next = worker.pod;
  });
  endRound(s);
}

void act(const Config& m, State& s, const Status& reported) {
  s.kubelet.worker.plan = planActions(m, s, reported);
  s.kubelet.worker.round = Round::acting;
  s.kubelet.probing = true;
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
              [&] { advance(m, s, Stage::sync, Stage::terminating); })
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

void beginRound(const Config& m, State& s) {
  if (m.has(Switch::workerStages)) return stagedRound(m, s);
  plainRound(m, s);
}

void addReportingSteps(const Config& m, Steps& steps) {
  const bool merged = m.reduce.mergedSteps;

  steps.must({"worker.sync", actor::worker, "takes the pod, reads the runtime and caches a status"},
             [&m, merged](State& s) {
               require(merged && s.kubelet.worker.round == Round::idle && hasWork(m, s));
               take(m, s);
               when(!s.kubelet.worker.fresh, [&] { relist(s); });
               beginRound(m, s);
             });

  // Taking the pod and listing the runtime can come in either order, with anything between them.
  steps.add(!merged,
            {"worker.take", actor::worker, "takes the pod, and waits for the runtime cache"},
            [&m, merged](State& s) {
              require(s.kubelet.worker.round == Round::idle && hasWork(m, s));
              require(!merged || !s.kubelet.worker.fresh);
              take(m, s);
            });

  steps.add(!merged, {"pleg.relist", actor::kubelet, "lists the runtime into its cache"},
            [merged](State& s) {
              const Worker& worker = s.kubelet.worker;
              require(!worker.stage.in(Stage::none, Stage::finished));
              require(merged ? worker.round == Round::idle && !worker.fresh
                             : worker.round.in(Round::idle, Round::taken));
              relist(s);
            });

  steps.must(
      {"worker.report", actor::worker, "caches a status for the pod that it took earlier"},
      [&m, merged](State& s) {
        require(s.kubelet.worker.round == Round::taken && (merged || s.kubelet.worker.fresh));
        if (merged) relist(s);
        beginRound(m, s);
      });
}

void reportStopped(const Config& m, State& s) {
  if (m.has(Switch::terminalBeforeDelete)) report(m, s, s.node.runtime, true, Kill());
  s.kubelet.worker.round = Round::reportedStopped;
}

void addTerminationSteps(const Config& m, Steps& steps) {
  const bool reports =
      m.reduce.mergedSteps && m.has(Switch::workerStages) && m.has(Switch::terminalBeforeDelete);
  steps.must({"worker.stop-pod", actor::worker,
              reports ? "stops the sandbox, asks the runtime directly and caches the final status"
                      : "stops the sandbox"},
             [&m](State& s) {
               require(s.kubelet.worker.round == Round::stopping && !s.node.runtime.anyRunning());
               s.node.runtime.sandboxReady = false;
               if (!m.has(Switch::workerStages)) return endRound(s);
               endProbing(s);
               s.kubelet.worker.round = Round::sandboxStopped;
               if (m.reduce.mergedSteps) reportStopped(m, s);
             });
  if (!m.has(Switch::workerStages)) return;

  steps.must({"worker.report-stopped", actor::worker,
              "asks the runtime directly, and finds nothing running"},
             [&m](State& s) {
               require(!m.reduce.mergedSteps && s.kubelet.worker.round == Round::sandboxStopped);
               reportStopped(m, s);
             });

  steps.must(
      {"worker.mark-stopped", actor::worker, "marks the pod as having no running containers"},
      [&m](State& s) {
        require(s.kubelet.worker.round == Round::reportedStopped);
        advance(m, s, Stage::terminating, Stage::terminated);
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

bool skipsPendingUpdate(const Config& m) {
  return m.reduce.resyncOnly && m.has(Switch::workerStages);
}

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
