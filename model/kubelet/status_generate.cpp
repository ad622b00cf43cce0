#include "model/kubelet/status_generate.hpp"

#include "model/kubelet/container_helpers.hpp"

namespace podproof::model {

Sym<Condition> generatePodInitializedCondition(const Config& m, const Status& status,
                                               const Status& previous) {
  const Bool initsDone = allOf(m.inits(), [&](std::size_t i) {
    return m.role(i) == Role::sidecar ? status.containers[i].started : status.containers[i].ready;
  });
  const Bool appRan = anyOf(m.apps(), [&](std::size_t i) {
    return status.containers[i].running() || status.containers[i].terminated();
  });
  return condition(initsDone || status.phase == Phase::Succeeded ||
                   (m.has(Switch::reinitStaysRunning) && appRan) ||
                   (m.has(Switch::restartAll) && previous.initialized == Condition::True));
}

Sym<Condition> generateAllContainersRestartingCondition(const Config& m, const Status& status,
                                                        const Status& previous,
                                                        const Runtime& runtime) {
  if (!m.canRestartAll()) return Condition::absent;
  const Bool anyLeft = anyOf(m.all(), [&](std::size_t i) {
    return m.role(i) != Role::ephemeral && runtime.containers[i].exists();
  });
  return condition(!status.terminal() && anyLeft &&
                   shouldAllContainersRestart(m, runtime, previous));
}

void updateReadiness(const Config& m, Status& status) {
  const Bool serving =
      allOf(m.all(), [&](std::size_t i) { return !m.serves(i) || status.containers[i].ready; });
  const Bool over =
      m.has(Switch::terminalNotReady) ? status.terminal() : status.phase == Phase::Succeeded;
  const bool gated = m.has(Switch::containersReadyAndGates);
  status.unready = pick(over, unreadyIn(status.phase), Unready::ordinary);
  if (gated) status.containersReady = condition(serving && !over);
  status.ready = condition(serving && !over && implies(gated && m.pod.readinessGate, status.gate));
}

}  // namespace podproof::model
