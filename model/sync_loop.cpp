// The kubelet's main loop: watch events, admission, resync and housekeeping.
#include "model/steps.hpp"

namespace podproof::model {
namespace {

void queueUpdate(State& s) {
  s.kubelet.worker.pending = true;
  s.kubelet.worker.next = s.kubelet.informer.pod;
}

/// UpdatePod.
void updateWorker(State& s) {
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
  when(worker.stage != Stage::finished, [&] { queueUpdate(s); });
}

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
    when(worker.kill.reason == Reason::none || killIsTaken, [&] { queueUpdate(s); });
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
  if (m.pod.isStatic) copy = ir::cleared(copy);
  informer.pod = copy;
}

Bool isNew(const Config& m, const State& s) {
  return s.kubelet.informer.known == Known::notYet && wanted(m, s) && s.node.power != Power::off;
}

void addWatchSteps(const Config& m, Steps& steps) {
  steps.must({"informer.add", actor::syncLoop, "learns of the pod and admits it"}, [&m](State& s) {
    require(isNew(m, s));
    receive(m, s);
    dispatch(m, s);
  });

  for (const Reason reason : {Reason::Rejected, Reason::Evicted}) {
    const bool pressure = reason == Reason::Evicted;
    steps.fault(Fault::rejection,
                {pressure ? "informer.reject-for-pressure" : "informer.reject", actor::syncLoop,
                 pressure ? "learns of the pod and rejects it, since the node is under pressure"
                          : "learns of the pod and rejects it"},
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
      {"informer.update", actor::syncLoop, "receives the pod's latest version from the watch"},
      [&m](State& s) {
        Informer& informer = s.kubelet.informer;
        require(informer.known == Known::present && s.api.present());
        // The watch knows what it delivered, not what the copy has become since.
        if (m.listingOverwrites()) require(informer.behind);
        const Bool wasDeleted = informer.pod.deleted;
        receive(m, s);
        // A change of status alone wakes no worker.
        when(informer.pod.deleted && !wasDeleted, [&] { dispatch(m, s); });
      });

  steps.must({"informer.remove", actor::syncLoop, "learns that the pod is gone"}, [&m](State& s) {
    Worker& worker = s.kubelet.worker;
    require(s.kubelet.informer.known != Known::removed && !wanted(m, s) &&
            s.node.power != Power::off);
    s.kubelet.informer.known = Known::removed;
    if (m.has(Switch::workerStages)) {
      when(worker.stage == Stage::sync, [&] { worker.stage = Stage::terminating; });
      when(worker.stage != Stage::none, [&] {
        worker.deleted = true;
        updateWorker(s);
      });
    } else {
      worker.pending = false;
    }
  });
}

void addHousekeepingSteps(const Config& m, Steps& steps) {
  steps.must({"housekeeping.sweep", actor::kubelet,
              "finds that the pod has no worker and nothing running"},
             [&m](State& s) {
               require(m.has(Switch::workerStages) && s.kubelet.informer.known == Known::present);
               require(s.kubelet.worker.stage == Stage::none && !s.node.runtime.anyRunning());
               s.kubelet.sweptUp = true;
             });

  steps.must(
      {"housekeeping.remove-status", actor::kubelet, "drops the cached status of the removed pod"},
      [&m](State& s) {
        require(s.kubelet.informer.known == Known::removed);
        if (m.has(Switch::statusKeptUntilFinished) && m.has(Switch::workerStages))
          require(s.kubelet.worker.stage.in(Stage::none, Stage::finished));
        callManager(m, s, Call(CallKind::removeOrphans, m.pod.containers.size()));
      });

  if (m.pod.isStatic) {
    steps.must({"housekeeping.remove-mirror", actor::kubelet, "deletes the mirror pod"},
               [](State& s) {
                 require(s.kubelet.informer.known == Known::removed && s.api.present());
                 deletePod(s, true);
               });
  }

  if (m.has(Switch::deleteWaitsForVolumes) && !m.has(Switch::terminalBeforeDelete)) {
    steps.must(
        {"housekeeping.remove-volumes", actor::kubelet, "removes the pod's volumes and cgroup"},
        [&m](State& s) {
          const Bool over = m.has(Switch::workerStages) ? !couldHaveRunningContainers(m, s)
                                                        : quiet(m, kubeletsStatus(s));
          require(s.kubelet.informer.pod.deleted && over && !s.node.runtime.anyRunning());
          s.node.volumesRemoved = true;
        });
  }
}

}  // namespace

void dispatch(const Config& m, State& s) {
  if (m.has(Switch::workerStages)) return updateWorker(s);
  dispatchWork(m, s);
}

void addSyncLoopSteps(const Config& m, Steps& steps) {
  addWatchSteps(m, steps);

  steps.must({"loop.dispatch", actor::syncLoop,
              "dispatches the pod, on a runtime event or the resync timer"},
             [&m](State& s) {
               require(s.kubelet.informer.known == Known::present);
               // A pod without a worker has no timer, but its containers still cause events.
               const Bool hasWorker = s.kubelet.worker.stage != Stage::none;
               require(hasWorker || s.node.runtime.anyRecord() || s.kubelet.informer.pod.deleted);
               dispatch(m, s);
             });

  steps.fault(Fault::podsReader,
              {"client.read-pods", actor::client, "reads the kubelet's /pods endpoint"},
              [&m](State& s) {
                Informer& informer = s.kubelet.informer;
                require(informer.known == Known::present && s.manager.cache.present);
                if (m.listingOverwrites())
                  informer.pod = copyOf(m, s.manager.cache.status, informer.pod.deleted);
              });

  addHousekeepingSteps(m, steps);
}

}  // namespace podproof::model
