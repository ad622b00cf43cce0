#include "model/kubelet/kubelet_pods.hpp"

#include "model/kubelet/prober.hpp"

namespace podproof::model {
namespace {

void terminateWith(ContainerStatus& entry, const Sym<Exit>& exit) {
  entry.state = Shown::terminated;
  entry.exit = exit;
}

ContainerStatus withoutRecord(const Config& m, const ContainerStatus& old, const Bool& deleted,
                              const Bool& allRestart) {
  ContainerStatus entry;
  entry.state = Shown::creating;
  entry.restarts = old.restarts;
  entry.last = old.last;
  when(old.terminated() && m.has(Switch::keepTerminatedEntry), [&] { entry = old; });

  const Bool infers =
      m.has(Switch::inferExitAlways) || (m.has(Switch::inferExitWhenDeleted) && deleted);
  when(allRestart && (old.running() || old.terminated()), [&] {
    entry.state = Shown::restarting;
    entry.exit = Exit::none;
    entry.last = Exit::reset;
    entry.restarts = incremented(old.restarts, m.countLimit());
  }).orWhen(infers && old.running() && old.last == Exit::none, [&] {
    entry.last = Exit::lost;
    when(!deleted, [&] { entry.restarts = incremented(old.restarts, m.countLimit()); });
  });
  return entry;
}

/// What RestartAllContainers needs, since it removes the records. It applies to every pod.
void carryHistory(const Config& m, const ContainerStatus& old, const Record& record,
                  ContainerStatus& entry) {
  if (!m.has(Switch::restartAll)) return;
  when(record.running() && old.terminated() && !(old.restarts < record.restarts), [&] {
    entry.restarts = incremented(old.restarts, m.countLimit());
  }).orWhen(record.restarts < old.restarts, [&] { entry.restarts = old.restarts; });
  when(m.has(Switch::lastStateCarried) && record.previous == Exit::none && !record.followsUnstarted,
       [&] {
         entry.last = pick(old.terminated() && old.instance != record.instance, old.exit, old.last);
       });
}

/// The function of this name inside convertToAPIContainerStatuses.
ContainerStatus convertContainerStatus(const Config& m, const ContainerStatus& old,
                                       const Record& record, const Bool& allRestart) {
  ContainerStatus entry;
  entry.state = Shown::created;
  entry.last = record.previous;
  entry.restarts = record.restarts;
  entry.instance = record.instance;
  carryHistory(m, old, record, entry);
  when(record.running(), [&] { entry.state = Shown::running; })
      .orWhen(record.exited(), [&] { terminateWith(entry, record.exit); })
      .orWhen(record.state == Recorded::created && !m.has(Switch::createdIsWaiting),
              [&] { terminateWith(entry, Exit::invented); })
      .orWhen(
          record.state == Recorded::unknown && old.running() && m.has(Switch::unknownBecomes137),
          [&] {
            terminateWith(entry, pick(allRestart, Exit::reset, Exit::lost));
            entry.restarts = incremented(old.restarts, m.countLimit());
          });
  return entry;
}

/// One container's part of convertToAPIContainerStatuses.
ContainerStatus convertToAPIContainerStatus(const Config& m, std::size_t i,
                                            const Generation& input) {
  const ContainerStatus& old = input.previous.containers[i];
  const Record& record = input.runtime.containers[i];
  const Bool allRestart = shouldAllContainersRestart(m, input.runtime, input.previous) &&
                          !(m.has(Switch::terminateEndsRestart) && input.previous.terminal());
  ContainerStatus entry = withoutRecord(m, old, input.pod.deleted, allRestart);
  when(record.exists(), [&] { entry = convertContainerStatus(m, old, record, allRestart); });

  const Bool initSucceeded = m.initializes(i) && record.exited() && isZero(record.exit);
  const Bool appCreated = anyOf(m.apps(), [&](std::size_t app) {
    return !input.runtime.containers[app].state.in(Recorded::none, Recorded::unknown);
  });
  const bool infersSuccess = m.has(Switch::inferInitSuccess) && m.role(i) == Role::init;
  when(infersSuccess && !record.exists() && appCreated && entry.waiting(),
       [&] { terminateWith(entry, Exit::success); })
      .orWhen(input.views[i].startBlocked && !initSucceeded &&
                  shouldContainerBeRestarted(m, i, record, input.pod.deleted),
              [&] {
                entry.last = entry.code();
                entry.state = Shown::blocked;
                entry.exit = Exit::none;
              });
  // An init container does run again in a new sandbox, but a status that shows it would be dropped.
  const Bool wasFinal =
      m.has(Switch::apiKnowsInitPolicy) ? isFinal(m, i, old) : mustStayTerminated(m, i, old);
  const Bool refused = m.has(Switch::finishedStaysFinished) && wasFinal && !entry.terminated();
  when(refused || (staysFinished(m, i, old) && !record.exited()), [&] { entry = old; });
  when(m.role(i) == Role::ephemeral && !input.pod.spec.containers[i].added,
       [&] { ir::clear(entry); });
  return entry;
}

/// getPhase.
Sym<Phase> getPhase(const Config& m, const std::vector<ContainerStatus>& containers,
                    const Bool& stopped, const Bool& appInSandbox) {
  return phaseBy(phaseRules(m, containers, stopped, appInSandbox));
}

/// The part of generateAPIPodStatus that decides the phase and its reason.
void setPhase(const Config& m, const Generation& input, Status& status) {
  const Bool appInSandbox = input.runtime.sandboxReady && anyOf(m.apps(), [&](std::size_t i) {
                              return input.runtime.containers[i].inSandbox;
                            });
  // The phase is computed before the prober is asked, so a sidecar that has just started counts as
  // not started, with or without a startup probe.
  std::vector<ContainerStatus> unprobed = status.containers;
  for (const std::size_t i : m.all()) unprobed[i].started = carriedStarted(m, i, input);
  status.phase = getPhase(m, unprobed, input.stopped, appInSandbox);

  // Without its record, a later run of a container that restarts may have gone unseen.
  const Bool unproven = anyOf(m.apps(), [&](std::size_t i) {
    return restartsAfter(m, i, Exit::success) && !input.runtime.containers[i].exists();
  });
  when(m.has(Switch::successNeedsRecord) && unproven && status.phase == Phase::Succeeded &&
           input.previous.phase != Phase::Succeeded,
       [&] { status.phase = Phase::Failed; });

  when(m.has(Switch::killedStaysFailed) && input.previous.phase == Phase::Failed &&
           input.previous.reason.in(Reason::Evicted, Reason::Preempting, Reason::Terminated),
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

}  // namespace

Bool quiet(const Config& m, const Status& status) {
  return allOf(m.apps(), [&](std::size_t i) { return !status.containers[i].running(); });
}

std::vector<PhaseRule> phaseRules(const Config& m, const std::vector<ContainerStatus>& containers,
                                  const Bool& stopped, const Bool& appInSandbox) {
  const auto any = [&](Role role, auto test) {
    return anyOf(m.inRole(role), [&](std::size_t i) { return test(containers[i], i); });
  };
  const auto anyServing = [&](auto test) {
    return any(Role::app, test) || any(Role::sidecar, test);
  };
  const auto notBegun = [](auto& c, auto) { return c.fresh() || c.state == Shown::absent; };
  const auto running = [](auto& c, auto) { return c.running(); };

  const auto restarts = [&](auto& c, std::size_t i) {
    return restartsAfter(m, i, c.code()) || (m.has(Switch::restartAll) && c.code() == Exit::reset);
  };

  const Bool initFailedForGood = any(Role::init, [&](auto& c, std::size_t i) {
    return c.stopped() && !isZero(c.code()) && !restarts(c, i);
  });
  const Bool appRan = any(Role::app, [](auto& c, auto) { return c.running() || c.terminated(); });
  Bool initPending = any(Role::init, notBegun) || any(Role::init, running);
  if (m.has(Switch::reinitStaysRunning) && !m.has(Switch::reinitPendingPlain))
    initPending = initPending && !appRan;
  const Bool sidecarPending =
      any(Role::sidecar, [](auto& c, auto) { return c.fresh() || (c.running() && !c.started); }) &&
      !(m.has(Switch::reinitPendingSidecar) ? appInSandbox : appRan);

  const Bool allSucceeded = !any(Role::app, [](auto& c, auto) { return !isZero(c.exit); });
  const Bool ended = stopped && m.has(Switch::terminalBeforeDelete) && !m.pod.isStatic;
  const Bool restarting =
      m.has(Switch::containerRestartRules)
          ? any(Role::app, restarts)
          : m.pod.policy == Policy::Always || (m.pod.policy == Policy::OnFailure && !allSucceeded);

  const Bool allStopped = !any(Role::app, [](auto& c, auto) { return !c.stopped(); });

  using enum Phase;
  return {
      {"an init container failed and will not restart", initFailedForGood, Failed},
      {"an init container has not finished", initPending, Pending},
      {"a sidecar has not started, and the pod has not initialized", sidecarPending, Pending},
      {"an app container or sidecar has never run", anyServing(notBegun), Pending},
      {"an app container or sidecar is running", anyServing(running), Running},
      {"the pod is stopped, and every app container exited 0", ended && allSucceeded, Succeeded},
      {"the pod is stopped, and not every app container exited 0", ended, Failed},
      {"an app container will restart", restarting, Running},
      {"every app container exited 0", allSucceeded, Succeeded},
      {"an app container failed and none will restart", allStopped && !allSucceeded, Failed},
  };
}

Sym<Phase> phaseBy(const std::vector<PhaseRule>& rules) {
  Sym<Phase> phase = Phase::Unknown;
  for (auto rule = rules.rbegin(); rule != rules.rend(); ++rule)
    phase = pick(rule->applies, rule->phase, phase);
  return phase;
}

Bool carriedStarted(const Config& m, std::size_t i, const Generation& input) {
  return m.has(Switch::keepReadyOnRestart) && input.previous.containers[i].started &&
         implies(m.has(Switch::flagsFollowInstance) || m.has(Switch::startedFollowsInstance),
                 input.sameInstance(i));
}

Status generateAPIPodStatus(const Config& m, const Generation& input) {
  Status status(m.pod.containers.size());
  for (const std::size_t i : m.all()) {
    status.containers[i] = convertToAPIContainerStatus(m, i, input);
    probeManager::updatePodStatus(m, i, input, status.containers[i]);
  }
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
    status.initialized = generatePodInitializedCondition(m, status, input.previous);
    status.allRestarting =
        generateAllContainersRestartingCondition(m, status, input.previous, input.runtime);
    when(!input.stopped, [&] { status.resize = input.resize; });
    updateReadiness(m, status);
  });
  return status;
}

}  // namespace podproof::model
