#include "model/kubelet/kubelet_pods.hpp"

namespace podproof::model {
namespace {

Bool restartsUnder(Policy policy, const Sym<Exit>& exit) {
  return policy == Policy::Always || (policy == Policy::OnFailure && !isZero(exit));
}

/// hasPodInitialized, for a pod with init containers.
Bool showsInitialized(const Config& m, const Status& status) {
  const Bool appBegan = anyOf(m.apps(), [&](std::size_t i) {
    return status.containers[i].running() || status.containers[i].stopped();
  });
  const std::size_t lastInit = m.inits().back();
  const ContainerStatus& last = status.containers[lastInit];
  if (m.role(lastInit) == Role::sidecar) return appBegan || (last.running() && last.started);
  return appBegan || isZero(last.exit) || isZero(last.last);
}

void terminate(ContainerStatus& container, const Bool& affected, Exit exit) {
  when(affected && container.state != Shown::absent, [&] {
    container.state = Shown::terminated;
    container.exit = exit;
  });
}

}  // namespace

Bool restartsAfter(const Config& m, std::size_t container, const Sym<Exit>& exit) {
  return restartsUnder(m.policy(container), exit) ||
         anyOf(m.restartOn(container), [&](Exit named) { return exit == named; });
}

Bool shouldStart(const Config& m, std::size_t container, const Record& record,
                 const Bool& deleted) {
  // It did not know sidecars, so their back-off was not shown in a Never pod.
  const bool podsPolicy =
      m.role(container) == Role::sidecar && !m.has(Switch::containerRestartRules);
  const Bool restarts = podsPolicy ? restartsUnder(m.pod.policy, record.exit)
                                   : restartsAfter(m, container, record.exit);
  // With no record it is started under every policy: only the runtime remembers that it ran.
  const Bool wanted = pick(record.exited(), restarts, !record.running());
  return wanted && !(m.has(Switch::terminateNeverZero) && deleted);
}

Bool staysFinished(const Config& m, std::size_t container, const ContainerStatus& entry) {
  return m.has(Switch::finishedStaysFinished) && m.role(container) == Role::app &&
         entry.terminated() && !restartsAfter(m, container, entry.exit);
}

Bool quiet(const Config& m, const Status& status) {
  return allOf(m.apps(), [&](std::size_t i) { return !status.containers[i].running(); });
}

Bool mustStayTerminated(const Config& m, std::size_t container, const ContainerStatus& entry,
                        bool sidecarsMay) {
  const bool ownPolicyCounts = m.role(container) != Role::sidecar || sidecarsMay;
  const Bool mayRestart = (ownPolicyCounts && restartsAfter(m, container, entry.exit)) ||
                          restartsUnder(m.pod.policy, entry.exit);
  return entry.terminated() && !mayRestart;
}

Bool revivesContainer(const Config& m, const Status& before, const Status& after,
                      bool sidecarsMay) {
  return anyOf(m.all(), [&](std::size_t i) {
    return mustStayTerminated(m, i, before.containers[i], sidecarsMay) &&
           !after.containers[i].state.in(Shown::terminated, Shown::absent);
  });
}

Bool sameForKubelet(const Status& a, const Status& b) {
  Status kubeletsPart = a;
  kubeletsPart.gate = b.gate;
  return ir::same(kubeletsPart, b);
}

PodCopy copyOf(const Config& m, const Status& status, const Bool& deleted) {
  PodCopy copy(status.containers.size());
  copy.deleted = deleted;
  copy.terminalPhase = pick(status.terminal(), status.phase, Phase::Pending);
  copy.reason = status.reason;
  if (!m.inits().empty()) copy.initialized = showsInitialized(m, status);
  copy.ready = status.isReady();
  copy.gate = status.gate;
  copy.status = status;
  return copy;
}

Status terminatedStatus(const Config& m, const PodCopy& pod, Status status) {
  const bool everyContainer = !m.has(Switch::terminateRespectsInit);
  // Whether this init container or a later one shows any sign of having run.
  Bool reached = false;
  for (std::size_t i = status.containers.size(); i-- > 0;) {
    ContainerStatus& container = status.containers[i];
    Bool couldHaveRun = m.inits().empty() || pod.initialized;
    if (m.role(i) != Role::app) {
      reached = reached || container.running() || container.stopped() || i == 0;
      couldHaveRun = reached;
    }
    couldHaveRun = couldHaveRun && !(m.has(Switch::unstartedStaysWaiting) && container.fresh() &&
                                     status.reason != Reason::none);
    if (!m.has(Switch::terminateNeverZero)) {
      terminate(container, true, Exit::invented);
    } else if (!m.has(Switch::workerStages)) {
      terminate(container, container.running(), Exit::lost);
    } else {
      terminate(container, !container.terminated() && (everyContainer || couldHaveRun), Exit::lost);
    }
  }
  when(m.has(Switch::terminalBeforeDelete) && !m.pod.isStatic && !status.terminal(),
       [&] { status.phase = Phase::Failed; });
  return status;
}

}  // namespace podproof::model
