// generateAPIPodStatus: the phase, its reason and the conditions.
#include "model/kubelet/kubelet_pods.hpp"

namespace podproof::model {
namespace {

void setPhase(const Config& m, const Generation& input, Status& status) {
  const Bool appInSandbox = input.runtime.sandboxReady && anyOf(m.apps(), [&](std::size_t i) {
                              return input.runtime.containers[i].inSandbox;
                            });
  // The phase is computed before the prober is asked, so a sidecar that has just started counts as
  // not started, with or without a startup probe.
  std::vector<ContainerStatus> unprobed = status.containers;
  for (const std::size_t i : m.all()) unprobed[i].started = carriedStarted(m, i, input);
  status.phase = phaseBy(phaseRules(m, unprobed, input.stopped, appInSandbox));

  // Without its record, a later run of a container that restarts may have gone unseen.
  const Bool unproven = anyOf(m.apps(), [&](std::size_t i) {
    return restartsAfter(m, i, Exit::success) && !input.runtime.containers[i].exists();
  });
  when(m.has(Switch::successNeedsRecord) && unproven && status.phase == Phase::Succeeded &&
           input.previous.phase != Phase::Succeeded,
       [&] { status.phase = Phase::Failed; });

  // This keeps a terminal phase from becoming Pending or Running, but not the other terminal one.
  when(m.has(Switch::keepCachedTerminal) && !status.terminal(), [&] {
    when(input.previous.terminal(), [&] {
      status.phase = input.previous.phase;
    }).orWhen(input.pod.terminal(), [&] { status.phase = input.pod.terminalPhase; });
  });
  when(m.has(Switch::workerStages) && status.phase == input.previous.phase, [&] {
    status.reason =
        pick(input.previous.reason == Reason::none, input.pod.reason, input.previous.reason);
  });
  when(input.pastDeadline, [&] {
    status.phase = Phase::Failed;
    status.reason = Reason::DeadlineExceeded;
  });
  when(m.has(Switch::pinTerminalFromPodCopy) && input.pod.terminal(),
       [&] { status.phase = input.pod.terminalPhase; });
}

Bool initialized(const Config& m, const Status& status) {
  const Bool initsDone = allOf(m.inits(), [&](std::size_t i) {
    return m.role(i) == Role::sidecar ? status.containers[i].started : status.containers[i].ready;
  });
  const Bool appRan = anyOf(m.apps(), [&](std::size_t i) {
    return status.containers[i].running() || status.containers[i].terminated();
  });
  return initsDone || status.phase == Phase::Succeeded || (m.has(Switch::sidecars) && appRan);
}

}  // namespace

void updateReadiness(const Config& m, Status& status) {
  const Bool serving = allOf(m.all(), [&](std::size_t i) {
    return m.role(i) == Role::init || status.containers[i].ready;
  });
  const Bool over =
      m.has(Switch::terminalNotReady) ? status.terminal() : status.phase == Phase::Succeeded;
  const bool gated = m.has(Switch::containersReadyAndGates);
  status.unready = pick(over, unreadyIn(status.phase), Unready::ordinary);
  if (gated) status.containersReady = condition(serving && !over);
  status.ready = condition(serving && !over && implies(gated && m.pod.readinessGate, status.gate));
}

Status generateStatus(const Config& m, const Generation& input) {
  Status status(m.pod.containers.size());
  for (const std::size_t i : m.all()) status.containers[i] = convertContainer(m, i, input);
  setPhase(m, input, status);

  // Before 1.22, a passed deadline ended generation ahead of the flags and the conditions.
  when(input.pastDeadline && !m.has(Switch::workerStages), [&] {
    for (ContainerStatus& entry : status.containers) entry.ready = entry.started = false;
  }).otherwise([&] {
    status.gate = input.pod.gate;
    status.disruptionTarget =
        input.pod.status.disruptionTarget ||
        (m.has(Switch::kubeletDisruptionTarget) && input.previous.disruptionTarget);
    if (m.has(Switch::sandboxCondition))
      status.sandboxReady = condition(input.runtime.sandboxReady);
    status.initialized = condition(initialized(m, status));
    updateReadiness(m, status);
  });
  return status;
}

}  // namespace podproof::model
