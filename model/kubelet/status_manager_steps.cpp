#include "model/kubelet/status_manager_steps.hpp"

#include "model/api/server.hpp"
#include "model/kubelet/pod_workers.hpp"
#include "model/kubelet/prober.hpp"

namespace podproof::model {
namespace {

constexpr const char* goSyncBatch = "pkg/kubelet/status/status_manager.go:syncBatch";
constexpr const char* goSyncStatus = "pkg/kubelet/status/status_manager.go:syncPod";

Bool awaits(const State& s, Request request) { return s.manager.writer.awaiting == request; }

/// A call of the writer, with those facts about the node that this release reads in it.
Call writerCall(const Config& m, const State& s, CallKind kind) {
  Call call(kind, m.pod.containers.size());
  const bool oldGate = !m.has(Switch::terminalBeforeDelete);
  call.couldRun = couldHaveRunningContainers(m, s);
  call.reclaimed = oldGate &&
                   implies(m.has(Switch::deleteWaitsForVolumes), s.node.volumesRemoved) &&
                   implies(m.has(Switch::deleteWaitsForContainers) && !m.has(Switch::workerStages),
                           !s.node.runtime.anyRecord());
  return call;
}

void answer(const Config& m, State& s, const Sym<Reply>& reply, bool withPod) {
  Call call = writerCall(m, s, CallKind::reply);
  call.reply = reply;
  when(withPod && reply == Reply::ok, [&] {
    call.hasPod = true;
    call.pod = copyOf(m, s.api.status, s.api.deleted());
  });
  callManager(m, s, call);
}

void get(const Config& m, State& s) {
  s.api.changedSinceGet = false;
  answer(m, s,
         pick(s.api.present(), Reply::ok, pick(s.api.replaced, Reply::otherUid, Reply::notFound)),
         true);
}

void addSnapshotSteps(const Config& m, Steps& steps) {
  const auto begin = [&m](CallKind kind) {
    return [&m, kind](State& s) {
      require(awaits(s, Request::none));
      Call call = writerCall(m, s, kind);
      when(kind == CallKind::periodic && s.kubelet.informer.known == Known::present, [&] {
        call.hasPod = true;
        call.pod = s.kubelet.informer.pod;
        // A static pod is compared with its mirror.
        if (m.pod.isStatic) call.pod.status = s.api.status;
      });
      callManager(m, s, call);
    };
  };
  steps.must(
      {"writer.wake", actor::writer, "wakes for a new version, and takes a snapshot to send",
       m.has(Switch::coalescedWriter) ? goSyncBatch : "pkg/kubelet/status/status_manager.go:Start"},
      begin(CallKind::wake));
  steps.must({"writer.periodic", actor::writer, "makes its periodic pass", goSyncBatch},
             begin(CallKind::periodic));
}

}  // namespace

Status callManager(const Config& m, State& s, const Call& call) {
  const Manager before = s.manager;
  Status result = applyCall(m, s.manager, call);
  s.calls.push_back({Bool(ir::Term(ir::tracer().path)), before, call, s.manager});
  forgetOldResults(before.cache.status, s);
  return result;
}

Status kubeletsStatus(const State& s) {
  Status status = s.kubelet.informer.pod.status;
  when(s.manager.cache.present, [&] { status = s.manager.cache.status; });
  return status;
}

Bool isOvertaken(const Config& m, const State& s) {
  return carriesVersion(m) && awaits(s, Request::patch) && s.api.changedSinceGet;
}

void addWriterSteps(const Config& m, Steps& steps) {
  addSnapshotSteps(m, steps);

  steps.must({"writer.get", actor::writer, "fetches the pod and merges its snapshot into it",
              goSyncStatus},
             [&m](State& s) {
               require(awaits(s, Request::get));
               get(m, s);
             });

  steps.must({"writer.patch", actor::writer, "writes the merged status", goSyncStatus},
             [&m](State& s) {
               require(awaits(s, Request::patch));
               answer(m, s, applyPatch(m, s), true);
             });

  steps.must({"writer.delete", actor::writer, "deletes the pod with grace period 0", goSyncStatus},
             [&m](State& s) {
               require(awaits(s, Request::remove));
               answer(m, s, applyDelete(s), false);
             });

  steps.fault(Fault::apiOutage,
              {"writer.request-fails", actor::writer, "cannot reach the API server", goSyncStatus},
              [&m](State& s) {
                require(!awaits(s, Request::none));
                answer(m, s, Reply::error, false);
              });

  steps.fault(Fault::apiOutage,
              {"writer.reply-lost", actor::writer, "has its write applied, but gets no reply",
               goSyncStatus},
              [&m](State& s) {
                require(awaits(s, Request::patch) || awaits(s, Request::remove));
                when(awaits(s, Request::patch), [&] { applyPatch(m, s); }).otherwise([&] {
                  applyDelete(s);
                });
                answer(m, s, Reply::error, false);
              });
}

}  // namespace podproof::model
