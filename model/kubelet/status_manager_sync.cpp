// The calls that send the cached status: what to send, the merge, and the delete gate.
#include "model/kubelet/kubelet_pods.hpp"
#include "model/kubelet/status_manager.hpp"

namespace podproof::model {
namespace {

/// canBeDeleted.
Bool canBeDeleted(const Config& m, const Call& call, const Status& status, const Bool& finished) {
  if (m.pod.isStatic) return false;
  if (m.has(Switch::terminalBeforeDelete))
    return call.pod.deleted && call.pod.terminal() && finished;
  if (!m.has(Switch::workerStages)) return call.pod.deleted && quiet(m, status) && call.reclaimed;
  return call.pod.deleted && !call.couldRun && call.reclaimed &&
         allOf(status.containers, [](auto& entry) { return !entry.running(); });
}

void takeSnapshot(const Config& m, Manager& manager, const Call& call) {
  Writer& writer = manager.writer;
  writer.awaiting = Request::get;
  writer.status = manager.cache.status;
  writer.finished = manager.cache.finished;
  writer.behind = 0;
  writer.version = manager.cache.version;
  writer.couldRun = m.has(Switch::holdJudgedAtSnapshot) && call.couldRun;
}

/// syncBatch on its timer, with needsUpdate and needsReconcile.
void syncBatch(const Config& m, Manager& manager, const Call& call) {
  StatusCache& cache = manager.cache;
  const Bool needsUpdate =
      cache.unsent != 0 || (call.hasPod && m.has(Switch::deleteWaitsForVolumes) &&
                            canBeDeleted(m, call, cache.status, cache.finished));
  const Bool needsReconcile =
      !needsUpdate && call.hasPod && !isPodStatusByKubeletEqual(call.pod.status, cache.status);
  when(cache.present && needsReconcile, [&] { cache.unsent = 1; });
  when(cache.present && (needsUpdate || needsReconcile), [&] { takeSnapshot(m, manager, call); });
}

/// mergePodStatus.
Status mergePodStatus(const Config& m, const Status& fetched, Status status, const Bool& couldRun) {
  const Bool ending = !fetched.terminal() && status.terminal();
  // A full update writes the status as it is.
  if (m.has(Switch::patchStatus)) status.gate = fetched.gate;
  status.disruptionTarget =
      fetched.disruptionTarget || (status.disruptionTarget && ending && !couldRun);
  when((m.has(Switch::delayTerminalPhase) && ending && couldRun) ||
           (m.has(Switch::mergeKeepsTerminal) && fetched.terminal()),
       [&] {
         status.phase = fetched.phase;
         status.reason = fetched.reason;
       });
  when(m.has(Switch::terminalNotReady) && status.terminal() &&
           (status.isReady() || status.containersReady == Condition::True),
       [&] {
         status.ready = status.containersReady = Condition::False;
         status.unready = unreadyIn(status.phase);
       });
  return status;
}

/// The version counts as sent even if the merge held its phase back.
void afterWrite(const Config& m, Manager& manager, const Call& call) {
  Writer& writer = manager.writer;
  when(manager.cache.present, [&] { manager.cache.unsent = writer.behind; });
  manager.cache.sent = writer.version;
  when(!manager.cache.present, [&] { manager.cache.overtaken = writer.version; });
  const Bool removes = canBeDeleted(m, call, writer.status, writer.finished);
  writer.awaiting = pick(removes, Request::remove, Request::none);
}

void afterGet(const Config& m, Manager& manager, const Call& call) {
  Writer& writer = manager.writer;
  const Status& fetched = call.pod.status;
  const Bool couldRun = m.has(Switch::holdJudgedAtSnapshot) ? writer.couldRun : call.couldRun;
  writer.status = mergePodStatus(m, fetched, writer.status, couldRun);
  writer.couldRun = false;
  when(m.has(Switch::skipEmptyPatch) && ir::same(writer.status, fetched), [&] {
    afterWrite(m, manager, call);
  }).otherwise([&] {
    writer.awaiting = Request::patch;
    writer.patchesPhase = writer.status.phase != fetched.phase;
    writer.patchesReady = writer.status.ready != fetched.ready;
  });
}

void afterDelete(const Config& m, Manager& manager, const Call& call) {
  // The only place where the old queue of versions shows: it outlives the cached status.
  const Bool queued =
      !m.has(Switch::coalescedWriter) && manager.cache.present && manager.writer.behind != 0;
  manager.writer.awaiting = Request::none;
  when(queued, [&] { takeSnapshot(m, manager, call); });
  ir::clear(manager.cache);
}

/// syncPod, from one reply of the API server to its next request.
void syncPod(const Config& m, Manager& manager, const Call& call) {
  const Sym<Request> awaited = manager.writer.awaiting;
  when(call.reply != Reply::ok,
       [&] {
         when(call.reply == Reply::otherUid && awaited == Request::get,
              [&] { ir::clear(manager.cache); });
         manager.writer.awaiting = Request::none;
       })
      .orWhen(awaited == Request::get, [&] { afterGet(m, manager, call); })
      .orWhen(awaited == Request::patch, [&] { afterWrite(m, manager, call); })
      .otherwise([&] { afterDelete(m, manager, call); });
}

}  // namespace

void applyWriterCall(const Config& m, Manager& manager, const Call& call) {
  const CallKind kind = call.kind.value();
  if (kind == CallKind::reply) return syncPod(m, manager, call);
  if (kind == CallKind::periodic) return syncBatch(m, manager, call);
  when(manager.cache.present && manager.cache.unsent != 0, [&] { takeSnapshot(m, manager, call); });
}

}  // namespace podproof::model
