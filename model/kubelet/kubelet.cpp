#include "model/kubelet/kubelet.hpp"

#include "model/kubelet/allocation_manager.hpp"
#include "model/kubelet/kubelet_pods.hpp"
#include "model/kubelet/kuberuntime.hpp"
#include "model/kubelet/pod_workers.hpp"
#include "model/kubelet/prober.hpp"
#include "model/kubelet/status_manager_steps.hpp"

namespace podproof::model {
namespace {

constexpr const char* goHandlePodAdditions = "pkg/kubelet/kubelet.go:HandlePodAdditions";
constexpr const char* goSyncPod = "pkg/kubelet/kubelet.go:SyncPod";
constexpr const char* goSyncTerminatingPod = "pkg/kubelet/kubelet.go:SyncTerminatingPod";

/// dispatchWork, which runs beside a worker that may still be busy with an earlier update.
void dispatchWork(const Config& m, State& s) {
  const PodCopy& pod = s.kubelet.informer.pod;
  const Status status = kubeletsStatus(s);
  Bool over = status.terminal();
  if (m.has(Switch::terminateUsesCache)) over = over || (pod.deleted && quiet(m, status));
  if (m.has(Switch::terminalPodsSync)) over = over && quiet(m, status);

  when(over, [&] {
    when(pod.deleted && implies(m.has(Switch::terminateNeverZero), quiet(m, status)),
         [&] { callManager(m, s, Call(CallKind::terminate, pod)); });
  }).otherwise([&] {
    s.kubelet.worker.stage = Stage::sync;
    // Nothing replaces a request to kill while it waits.
    const Worker& worker = s.kubelet.worker;
    const Bool killIsTaken = worker.round == Round::taken && worker.takenAs == Stage::terminating;
    when(worker.kill.reason == Reason::none || killIsTaken, [&] { queueUpdate(s, pod); });
  });
}

Bool wanted(const Config& m, const State& s) {
  return m.pod.isStatic ? !s.node.manifestRemoved : s.api.present();
}

void receive(const Config& m, State& s) {
  Informer& informer = s.kubelet.informer;
  informer.known = Known::present;
  informer.behind = false;
  // A static pod comes from its file, which has no status; the mirror's stands in for the previous
  // one.
  PodCopy copy = copyOf(m, s.api.status, s.api.deleted() && !m.pod.isStatic);
  copy.spec = s.api.spec;
  if (m.pod.isStatic) copy = ir::cleared(copy);
  informer.pod = copy;
}

Bool isNew(const Config& m, const State& s) {
  return s.kubelet.informer.known == Known::notYet && wanted(m, s) && s.api.bound() &&
         s.node.power != Power::off;
}

/// HandlePodUpdates tells no worker of a pod that was never admitted.
Bool ignoresUpdates(const Config& m, const State& s) {
  return m.has(Switch::rejectedPodNotUpdated) && s.kubelet.worker.stage == Stage::none &&
         !s.node.admitted;
}

void addWatchSteps(const Config& m, Steps& steps) {
  steps.must(
      {"informer.add", actor::syncLoop, "learns of the pod and admits it", goHandlePodAdditions},
      [&m](State& s) {
        require(isNew(m, s));
        receive(m, s);
        admit(m, s);
        dispatch(m, s);
      });

  for (const Reason reason : {Reason::Rejected, Reason::Evicted}) {
    const bool pressure = reason == Reason::Evicted;
    steps.fault(Fault::rejection,
                {pressure ? "informer.reject-for-pressure" : "informer.reject", actor::syncLoop,
                 pressure ? "learns of the pod and rejects it, since the node is under pressure"
                          : "learns of the pod and rejects it",
                 goHandlePodAdditions},
                [&m, reason](State& s) {
                  require(isNew(m, s));
                  receive(m, s);
                  const PodCopy& pod = s.kubelet.informer.pod;
                  require(!pod.terminal() ||
                          (m.has(Switch::workerStages) && !m.has(Switch::terminalSkipsAdmission)));
                  const Bool admittedBefore =
                      s.node.runtime.anyRecord() || s.api.status.hasStartTime;
                  require(!(m.has(Switch::admittedOnce) && admittedBefore));
                  Call call(CallKind::fail, pod);
                  call.reason = reason;
                  callManager(m, s, call);
                });
  }

  steps.must(
      {"informer.update", actor::syncLoop, "receives the pod's latest version from the watch",
       "pkg/kubelet/kubelet.go:HandlePodUpdates"},
      [&m](State& s) {
        Informer& informer = s.kubelet.informer;
        require(informer.known == Known::present && s.api.present());
        // The watch knows what it delivered, not what the copy has become since.
        if (m.listingOverwrites()) require(informer.behind);
        require(!isDecidingResize(s));
        const PodCopy old = informer.pod;
        receive(m, s);
        // A change of status alone wakes no worker.
        const Bool changed =
            (informer.pod.deleted && !old.deleted) || !ir::same(informer.pod.spec, old.spec);
        when(changed && !ignoresUpdates(m, s), [&] {
          noteResize(m, s, old.spec);
          when(!isDecidingResize(s), [&] { dispatch(m, s); });
        });
      });

  steps.must({"informer.remove", actor::syncLoop, "learns that the pod is gone",
              "pkg/kubelet/kubelet.go:HandlePodRemoves"},
             [&m](State& s) {
               Worker& worker = s.kubelet.worker;
               require(s.kubelet.informer.known != Known::removed && !wanted(m, s) &&
                       s.node.power != Power::off);
               s.kubelet.informer.known = Known::removed;
               if (m.has(Switch::workerStages)) {
                 when(worker.stage == Stage::sync, [&] { worker.stage = Stage::terminating; });
                 when(worker.stage != Stage::none, [&] {
                   worker.deleted = true;
                   updatePod(s);
                 });
               } else {
                 worker.pending = false;
               }
             });
}

/// Generates a status and caches it.
Status report(const Config& m, State& s, const Runtime& runtime, const Bool& stopped,
              const Kill& kill) {
  Call call(CallKind::sync, s.kubelet.worker.pod);
  call.runtime = runtime;
  for (const std::size_t i : m.all()) call.views[i] = viewOf(m, s, i, runtime.containers[i]);
  call.stopped = stopped;
  call.pastDeadline = s.node.pastDeadline;
  when(stopped, [&] { ir::clear(s.kubelet.resize); });
  call.resize = s.kubelet.resize;
  call.reason = kill.reason;
  call.disruptionTarget = kill.disruptionTarget;
  return callManager(m, s, call);
}

void act(const Config& m, State& s, const Status& reported) {
  s.kubelet.worker.plan = computePodActions(m, s, reported);
  s.kubelet.worker.round = Round::acting;
  probeManager::addPod(m, s);
}

/// SyncPod, SyncTerminatingPod and SyncTerminatedPod, each as far as its first report.
void syncInStage(const Config& m, State& s) {
  Worker& worker = s.kubelet.worker;
  const Sym<Stage> stage = worker.takenAs;
  Kill kill;
  when(stage == Stage::terminating, [&] { kill = worker.kill; });
  when(stage == Stage::sync, [&] { judgeResizeProgress(m, s); });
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

/// syncPod before 1.22, when it also killed the pod.
void syncPod(const Config& m, State& s) {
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

}  // namespace

void dispatch(const Config& m, State& s) {
  if (m.has(Switch::workerStages)) return updatePod(s);
  dispatchWork(m, s);
}

void addSyncLoopSteps(const Config& m, Steps& steps) {
  addWatchSteps(m, steps);

  steps.must({"loop.dispatch", actor::syncLoop,
              "dispatches the pod, on a runtime event or the resync timer",
              m.has(Switch::workerStages) ? "pkg/kubelet/kubelet.go:HandlePodSyncs"
                                          : "pkg/kubelet/kubelet.go:dispatchWork"},
             [&m](State& s) {
               const PodCopy& pod = s.kubelet.informer.pod;
               require(s.kubelet.informer.known == Known::present && !isDecidingResize(s));
               // A pod without a worker has no timer, but its containers still cause events.
               const Bool hasWorker = s.kubelet.worker.stage != Stage::none;
               require(hasWorker || s.node.runtime.anyRecord() ||
                       (pod.deleted && implies(ignoresUpdates(m, s), pod.terminal())));
               dispatch(m, s);
             });

  steps.fault(Fault::podsReader,
              {"client.read-pods", actor::client, "reads the kubelet's /pods endpoint",
               "pkg/kubelet/kubelet_getters.go:GetPods"},
              [&m](State& s) {
                Informer& informer = s.kubelet.informer;
                require(informer.known == Known::present && s.manager.cache.present);
                if (!m.listingOverwrites()) return;
                const Spec spec = informer.pod.spec;
                informer.pod = copyOf(m, s.manager.cache.status, informer.pod.deleted);
                informer.pod.spec = spec;
              });
}

void addReportStep(const Config& m, Steps& steps) {
  // One step stands for all three stages, so it names the function that they share.
  steps.must({"worker.report", actor::worker, "caches a status for the pod that it took",
              m.has(Switch::workerStages) ? "pkg/kubelet/kubelet_pods.go:generateAPIPodStatus"
                                          : goSyncPod},
             [&m](State& s) {
               require(s.kubelet.worker.round == Round::taken && s.kubelet.worker.fresh);
               if (m.has(Switch::workerStages)) return syncInStage(m, s);
               syncPod(m, s);
             });
}

void addSyncTerminatingPodSteps(const Config& m, Steps& steps) {
  steps.must({"worker.stop-pod", actor::worker, "stops the sandbox",
              m.has(Switch::workerStages) ? goSyncTerminatingPod : goSyncPod},
             [&m](State& s) {
               require(s.kubelet.worker.round == Round::stopping && !s.node.runtime.anyRunning());
               s.node.runtime.sandboxReady = false;
               s.kubelet.worker.plan.graceOver = false;
               if (!m.has(Switch::workerStages)) return endRound(s);
               probeManager::removePod(s);
               s.kubelet.worker.round = Round::sandboxStopped;
             });
  if (!m.has(Switch::workerStages)) return;

  steps.must({"worker.report-stopped", actor::worker,
              "asks the runtime directly, and finds nothing running", goSyncTerminatingPod},
             [&m](State& s) {
               require(s.kubelet.worker.round == Round::sandboxStopped);
               if (m.has(Switch::terminalBeforeDelete)) report(m, s, s.node.runtime, true, Kill());
               s.kubelet.worker.round = Round::reportedStopped;
             });
}

void addSyncTerminatedPodStep(const Config& m, Steps& steps) {
  steps.must({"worker.finish", actor::worker, "cleans up and calls TerminatePod",
              "pkg/kubelet/kubelet.go:SyncTerminatedPod"},
             [&m](State& s) {
               require(s.kubelet.worker.round == Round::cleaning);
               callManager(m, s, Call(CallKind::terminate, s.kubelet.worker.pod));
               s.kubelet.worker.stage = Stage::finished;
               s.kubelet.worker.pending = false;
               endRound(s);
             });
}

void addCancelStep(Steps& steps) {
  steps.may({"worker.cancel", actor::worker, "gives up starting the pod, which is to terminate",
             goSyncPod},
            [](State& s) {
              const Worker& worker = s.kubelet.worker;
              require(worker.round == Round::acting && worker.stage == Stage::terminating);
              // The runtime's calls ignore the cancellation, so what is created is also started.
              require(allOf(worker.plan.containers, [](const ContainerPlan& step) {
                return step.start.in(Starting::no, Starting::create);
              }));
              endRound(s);
            });
}

}  // namespace podproof::model
