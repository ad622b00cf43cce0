// The calls that update the cached status.
#include "model/kubelet/status_manager.hpp"

#include "model/kubelet/kubelet_pods.hpp"

namespace podproof::model {
namespace {

Status cachedOr(const Manager& manager, const PodCopy& pod) {
  Status status = pod.status;
  when(manager.cache.present, [&] { status = manager.cache.status; });
  return status;
}

void addVersion(const Config& m, Manager& manager) {
  StatusCache& cache = manager.cache;
  if (keepsSentVersion(m)) cache.version = incremented(cache.version, versionLimit);
  when(cache.overtaken != 0, [&] {
    for (int left = 1; left <= versionLimit; ++left)
      when(cache.overtaken == left, [&] { cache.overtaken = left - 1; });
  }).otherwise([&] { cache.unsent = incremented(cache.unsent, versionLimit); });
  when(manager.writer.awaiting != Request::none,
       [&] { manager.writer.behind = incremented(manager.writer.behind, versionLimit); });
}

/// RemoveOrphanedStatuses.
void removeOrphanedStatuses(Manager& manager) {
  const Count sent = manager.cache.sent;
  ir::clear(manager.cache);
  manager.cache.sent = manager.cache.overtaken = sent;
}

/// updateStatusInternal.
void updateStatusInternal(const Config& m, Manager& manager, const Status& old, Status status,
                          const Bool& forced, bool finished) {
  StatusCache& cache = manager.cache;
  status.hasStartTime = true;
  const Bool dropped = m.has(Switch::kubeletTransitionCheck) && revivesContainer(m, old, status);
  const Bool unchanged = cache.present && isPodStatusByKubeletEqual(cache.status, status);
  when(!dropped && (forced || !unchanged), [&] { addVersion(m, manager); });
  // Storing an equal status changes only the gate, so without one the comparison is not needed.
  when(!dropped && (forced || !m.pod.readinessGate || !unchanged), [&] {
    cache.present = true;
    cache.status = status;
    cache.finished = cache.finished || finished;
  });
}

void setPodStatus(const Config& m, Manager& manager, const PodCopy& pod, Status status) {
  const Status old = cachedOr(manager, pod);
  status.observedGeneration = pick(pod.spec.generation < old.observedGeneration,
                                   old.observedGeneration, pod.spec.generation);
  if (!m.tracksGeneration()) status.observedGeneration = 0;
  updateStatusInternal(m, manager, old, status, pod.deleted, false);
}

/// SetPodStatus, with a generated status and any override from a request to kill the pod.
Status setGeneratedStatus(const Config& m, Manager& manager, const Call& call) {
  const Status old = cachedOr(manager, call.pod);
  const Status& previous = m.has(Switch::keepTerminatedEntry) ? old : call.pod.status;
  Status status =
      generateAPIPodStatus(m, {call.pod, previous, call.runtime, call.views, call.stopped,
                               call.pastDeadline && old.hasStartTime, call.resize});
  when(call.reason != Reason::none, [&] {
    when(call.reason != Reason::Terminated || status.phase != Phase::Succeeded,
         [&] { status.phase = Phase::Failed; });
    status.reason = call.reason;
    status.disruptionTarget = status.disruptionTarget || call.disruptionTarget;
    if (m.has(Switch::killClearsReady)) updateReadiness(m, status);
  });
  setPodStatus(m, manager, call.pod, status);
  return status;
}

/// SetPodStatus, with a bare Failed status: from rejectPod, or before 1.22 from a request to kill.
void setFailedStatus(const Config& m, Manager& manager, const Call& call) {
  Status status(m.pod.containers.size());
  status.phase = Phase::Failed;
  status.reason = call.reason;
  setPodStatus(m, manager, call.pod, status);
}

/// OnPodSandboxReady: SetPodStatus, with the cached status and that one condition.
void setSandboxReady(const Config& m, Manager& manager, const Call& call) {
  Status status = cachedOr(manager, call.pod);
  status.sandboxReady = Condition::True;
  setPodStatus(m, manager, call.pod, status);
}

/// SetContainerReadiness and SetContainerStartup.
void setContainerFlag(const Config& m, Manager& manager, const Call& call) {
  const bool readiness = call.kind.value() == CallKind::readiness;
  const Status old = manager.cache.status;
  Status status = old;
  ContainerStatus& entry = status.containers[static_cast<std::size_t>(call.container.value())];
  Bool& flag = readiness ? entry.ready : entry.started;
  when(manager.cache.present && entry.instance == call.instance && flag != call.value, [&] {
    flag = call.value;
    if (readiness) updateReadiness(m, status);
    updateStatusInternal(m, manager, old, status, false, false);
  });
}

/// hasPodInitialized, for a pod with init containers.
Bool hasPodInitialized(const Config& m, const Status& status) {
  const Bool appBegan = anyOf(m.apps(), [&](std::size_t i) {
    return status.containers[i].running() || status.containers[i].stopped();
  });
  const std::size_t lastInit = m.inits().back();
  const ContainerStatus& last = status.containers[lastInit];
  if (m.role(lastInit) == Role::sidecar) return appBegan || (last.running() && last.started);
  return appBegan || isZero(last.exit) || isZero(last.last);
}

void markTerminated(ContainerStatus& container, const Bool& affected, Exit exit) {
  when(affected && container.state != Shown::absent, [&] {
    container.state = Shown::terminated;
    container.exit = exit;
  });
}

/// TerminatePod's edit of a status.
Status terminatedStatus(const Config& m, const PodCopy& pod, Status status) {
  const bool everyContainer = !m.has(Switch::terminateRespectsInit);
  // initializedContainers: this init container or a later one shows a sign of having run.
  Bool reached = false;
  for (std::size_t i = status.containers.size(); i-- > 0;) {
    if (m.role(i) == Role::ephemeral) continue;
    ContainerStatus& container = status.containers[i];
    Bool couldHaveRun = m.inits().empty() || pod.initialized;
    if (m.role(i) != Role::app) {
      reached = reached || container.running() || container.stopped() || i == 0;
      couldHaveRun = reached;
    }
    couldHaveRun = couldHaveRun && !(m.has(Switch::unstartedStaysWaiting) && container.fresh() &&
                                     status.reason != Reason::none);
    if (!m.has(Switch::terminateNeverZero)) {
      markTerminated(container, true, Exit::invented);
    } else if (!m.has(Switch::workerStages)) {
      markTerminated(container, container.running(), Exit::lost);
    } else {
      markTerminated(container, !container.terminated() && (everyContainer || couldHaveRun),
                     Exit::lost);
    }
  }
  when(m.has(Switch::terminalBeforeDelete) && !m.pod.isStatic && !status.terminal(),
       [&] { status.phase = Phase::Failed; });
  when(m.has(Switch::terminateEndsRestart) && status.allRestarting == Condition::True,
       [&] { status.allRestarting = Condition::False; });
  return status;
}

/// TerminatePod.
void terminatePod(const Config& m, Manager& manager, const Call& call) {
  const Status old = cachedOr(manager, call.pod);
  const Status status =
      m.has(Switch::terminateUsesCache) ? terminatedStatus(m, call.pod, old) : call.pod.status;
  updateStatusInternal(m, manager, old, status, true, m.has(Switch::terminalBeforeDelete));
}

}  // namespace

Bool mustStayTerminated(const Config& m, std::size_t container, const ContainerStatus& entry,
                        bool sidecarsMay) {
  if (m.role(container) == Role::ephemeral || m.canRestartAll()) return false;
  const bool ownPolicyCounts = m.role(container) != Role::sidecar || sidecarsMay;
  const Bool mayRestart = (ownPolicyCounts && restartsAfter(m, container, entry.exit)) ||
                          restartsUnder(m.pod.policy, entry.exit);
  return entry.terminated() && !mayRestart;
}

Bool revivesContainer(const Config& m, const Status& before, const Status& after) {
  return anyOf(m.all(), [&](std::size_t i) {
    return mustStayTerminated(m, i, before.containers[i]) && isRevived(after.containers[i]);
  });
}

Bool isFinal(const Config& m, std::size_t container, const ContainerStatus& entry) {
  if (m.canRestartAll() && m.role(container) != Role::ephemeral) return false;
  return entry.terminated() && !restartsAfter(m, container, entry.exit);
}

Bool isPodStatusByKubeletEqual(const Status& a, const Status& b) {
  Status kubeletsPart = a;
  kubeletsPart.gate = b.gate;
  return ir::same(kubeletsPart, b);
}

PodCopy copyOf(const Config& m, const Status& status, const Bool& deleted) {
  PodCopy copy(status.containers.size());
  copy.deleted = deleted;
  copy.terminalPhase = pick(status.terminal(), status.phase, Phase::Pending);
  copy.reason = status.reason;
  if (!m.inits().empty()) copy.initialized = hasPodInitialized(m, status);
  copy.ready = status.isReady();
  copy.gate = status.gate;
  copy.status = status;
  return copy;
}

Status applyCall(const Config& m, Manager& manager, const Call& call) {
  switch (call.kind.value()) {
    case CallKind::sync: return setGeneratedStatus(m, manager, call);
    case CallKind::fail: setFailedStatus(m, manager, call); break;
    case CallKind::sandboxReady: setSandboxReady(m, manager, call); break;
    case CallKind::terminate: terminatePod(m, manager, call); break;
    case CallKind::readiness:
    case CallKind::startup: setContainerFlag(m, manager, call); break;
    case CallKind::removeOrphans: removeOrphanedStatuses(manager); break;
    case CallKind::restart: ir::clear(manager); break;
    case CallKind::wake:
    case CallKind::periodic:
    case CallKind::reply: applyWriterCall(m, manager, call); break;
  }
  return manager.cache.status;
}

}  // namespace podproof::model
