#include "model/kubelet/kubelet_pods.hpp"

namespace podproof::model {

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

  const Bool initFailedForGood = any(Role::init, [&](auto& c, std::size_t i) {
    return c.stopped() && !isZero(c.code()) && !restartsAfter(m, i, c.code());
  });
  const Bool appRan = any(Role::app, [](auto& c, auto) { return c.running() || c.terminated(); });
  Bool initPending = any(Role::init, notBegun) || any(Role::init, running);
  if (m.has(Switch::sidecars) && !m.has(Switch::reinitPendingPlain))
    initPending = initPending && !appRan;
  const Bool sidecarPending =
      any(Role::sidecar, [](auto& c, auto) { return c.fresh() || (c.running() && !c.started); }) &&
      !(m.has(Switch::reinitPendingSidecar) ? appInSandbox : appRan);

  const Bool allSucceeded = !any(Role::app, [](auto& c, auto) { return !isZero(c.exit); });
  const Bool ended = stopped && m.has(Switch::terminalBeforeDelete) && !m.pod.isStatic;
  const Bool restarting =
      m.has(Switch::containerRestartRules)
          ? any(Role::app, [&](auto& c, std::size_t i) { return restartsAfter(m, i, c.code()); })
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

}  // namespace podproof::model
