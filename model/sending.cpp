// The status writer's requests, and how the API server answers them.
#include "model/steps.hpp"

namespace podproof::model {
namespace {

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

bool carriesVersion(const Config& m) {
  return !m.has(Switch::patchStatus) || m.has(Switch::patchCarriesVersion);
}

/// The API server's side of a status write. It checks neither the phase nor exit codes.
Sym<Reply> applyPatch(const Config& m, State& s) {
  Api& api = s.api;
  const Writer& writer = s.manager.writer;
  Sym<Reply> reply = Reply::ok;
  when(api.replaced && !carriesVersion(m) && !m.has(Switch::patchCarriesUID),
       [&] {
         api.replacementWritten = true;
         reply = Reply::otherUid;
       })
      .orWhen(!api.present(), [&] { reply = pick(api.replaced, Reply::conflict, Reply::notFound); })
      .orWhen(carriesVersion(m) && api.changedSinceGet, [&] { reply = Reply::conflict; })
      .orWhen(m.has(Switch::apiTransitionCheck) &&
                  revivesContainer(m, api.status, writer.status, m.has(Switch::sidecarMayRevive)),
              [&] { reply = Reply::error; })
      .otherwise([&] {
        Status patched = writer.status;
        patched.phase = pick(writer.patchesPhase, patched.phase, api.status.phase);
        patched.ready = pick(writer.patchesReady, patched.ready, api.status.ready);
        patched.disruptionTarget = patched.disruptionTarget || api.status.disruptionTarget;
        patched.gate = api.status.gate;
        api.status = patched;
      });
  return reply;
}

/// The kubelet's DELETE always carries the UID.
Sym<Reply> applyDelete(State& s) {
  Sym<Reply> reply =
      pick(s.api.present(), Reply::ok, pick(s.api.replaced, Reply::conflict, Reply::notFound));
  when(s.api.present(), [&] { deletePod(s, true); });
  return reply;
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
      {"writer.wake", actor::writer, "wakes for a new version, and takes a snapshot to send"},
      begin(CallKind::wake));
  steps.must({"writer.periodic", actor::writer, "makes its periodic pass"},
             begin(CallKind::periodic));
}

}  // namespace

Bool isOvertaken(const Config& m, const State& s) {
  return carriesVersion(m) && awaits(s, Request::patch) && s.api.changedSinceGet;
}

void addSendingSteps(const Config& m, Steps& steps) {
  addSnapshotSteps(m, steps);

  steps.must({"writer.get", actor::writer, "fetches the pod and merges its snapshot into it"},
             [&m](State& s) {
               require(awaits(s, Request::get));
               get(m, s);
             });

  steps.must({"writer.patch", actor::writer, "writes the merged status"}, [&m](State& s) {
    require(awaits(s, Request::patch));
    answer(m, s, applyPatch(m, s), true);
  });

  steps.must({"writer.delete", actor::writer, "deletes the pod with grace period 0"},
             [&m](State& s) {
               require(awaits(s, Request::remove));
               answer(m, s, applyDelete(s), false);
             });

  steps.fault(Fault::apiOutage,
              {"writer.request-fails", actor::writer, "cannot reach the API server"},
              [&m](State& s) {
                require(!awaits(s, Request::none));
                answer(m, s, Reply::error, false);
              });

  steps.fault(Fault::apiOutage,
              {"writer.reply-lost", actor::writer, "has its write applied, but gets no reply"},
              [&m](State& s) {
                require(awaits(s, Request::patch) || awaits(s, Request::remove));
                when(awaits(s, Request::patch), [&] { applyPatch(m, s); }).otherwise([&] {
                  applyDelete(s);
                });
                answer(m, s, Reply::error, false);
              });
}

}  // namespace podproof::model
