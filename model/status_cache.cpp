// The calls that update the cached status.
#include "model/kubelet/kubelet_pods.hpp"
#include "model/kubelet/status_manager.hpp"

namespace podproof::model {
namespace {

Status cachedOr(const Manager& manager, const PodCopy& pod) {
  Status status = pod.status;
  when(manager.cache.present, [&] { status = manager.cache.status; });
  return status;
}

/// updateStatusInternal.
void store(const Config& m, Manager& manager, const Status& old, Status status, const Bool& forced,
           bool finished) {
  StatusCache& cache = manager.cache;
  status.hasStartTime = true;
  const Bool dropped = m.has(Switch::kubeletTransitionCheck) && revivesContainer(m, old, status);
  const Bool unchanged = cache.present && sameForKubelet(cache.status, status);
  when(!dropped && (forced || !unchanged), [&] {
    cache.unsent = incremented(cache.unsent, versionLimit);
    when(manager.writer.awaiting != Request::none,
         [&] { manager.writer.behind = incremented(manager.writer.behind, versionLimit); });
  });
  // Storing an equal status changes only the gate, so without one the comparison is not needed.
  when(!dropped && (forced || !m.pod.readinessGate || !unchanged), [&] {
    cache.present = true;
    cache.status = status;
    cache.finished = cache.finished || finished;
  });
}

Status sync(const Config& m, Manager& manager, const Call& call) {
  const Status old = cachedOr(manager, call.pod);
  const Status& previous = m.has(Switch::keepTerminatedEntry) ? old : call.pod.status;
  Status status = generateStatus(m, {call.pod, previous, call.runtime, call.views, call.stopped,
                                     call.pastDeadline && old.hasStartTime});
  when(call.reason != Reason::none, [&] {
    when(call.reason != Reason::Terminated || status.phase != Phase::Succeeded,
         [&] { status.phase = Phase::Failed; });
    status.reason = call.reason;
    status.disruptionTarget = status.disruptionTarget || call.disruptionTarget;
    if (m.has(Switch::killClearsReady)) updateReadiness(m, status);
  });
  store(m, manager, old, status, call.pod.deleted, false);
  return status;
}

void fail(const Config& m, Manager& manager, const Call& call) {
  Status status(m.pod.containers.size());
  status.phase = Phase::Failed;
  status.reason = call.reason;
  store(m, manager, cachedOr(manager, call.pod), status, call.pod.deleted, false);
}

void terminate(const Config& m, Manager& manager, const Call& call) {
  const Status old = cachedOr(manager, call.pod);
  const Status status =
      m.has(Switch::terminateUsesCache) ? terminatedStatus(m, call.pod, old) : call.pod.status;
  store(m, manager, old, status, true, m.has(Switch::terminalBeforeDelete));
}

/// SetContainerReadiness and SetContainerStartup.
void setFlag(const Config& m, Manager& manager, const Call& call) {
  const bool readiness = call.kind.value() == CallKind::readiness;
  const Status old = manager.cache.status;
  Status status = old;
  ContainerStatus& entry = status.containers[static_cast<std::size_t>(call.container.value())];
  Bool& flag = readiness ? entry.ready : entry.started;
  when(manager.cache.present && entry.instance == call.instance && flag != call.value, [&] {
    flag = call.value;
    if (readiness) updateReadiness(m, status);
    store(m, manager, old, status, false, false);
  });
}

}  // namespace

Status applyCall(const Config& m, Manager& manager, const Call& call) {
  switch (call.kind.value()) {
    case CallKind::sync: return sync(m, manager, call);
    case CallKind::fail: fail(m, manager, call); break;
    case CallKind::terminate: terminate(m, manager, call); break;
    case CallKind::readiness:
    case CallKind::startup: setFlag(m, manager, call); break;
    case CallKind::removeOrphans: ir::clear(manager.cache); break;
    case CallKind::restart: ir::clear(manager); break;
    case CallKind::wake:
    case CallKind::periodic:
    case CallKind::reply: applyWriterCall(m, manager, call); break;
  }
  return manager.cache.status;
}

}  // namespace podproof::model
