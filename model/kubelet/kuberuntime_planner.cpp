// kuberuntime/kuberuntime_manager.go: computePodActions.
#include "model/kubelet/kuberuntime_planner.hpp"

#include "model/kubelet/allocation_manager.hpp"
#include "model/kubelet/container_helpers.hpp"
#include "model/kubelet/kuberuntime.hpp"
#include "model/kubelet/prober.hpp"

namespace podproof::model {

Plan computePodActions(const Config& m, const State& s, const Status& reported) {
  return Planner(m, s, reported).plan();
}

Plan Planner::plan() {
  when(reported_.allRestarting == Condition::True, [&] { planReset(); })
      .orWhen(seen_.sandboxReady,
              [&] {
                planEphemeralContainers();
                const Bool initialized = computeInitContainerActions();
                when(initialized && !plan_.stopSandbox, [&] { planAppContainers(); });
                when(plan_.stopSandbox, [&] { ir::clear(plan_.containers); });
              })
      .otherwise([&] { planSandbox(); });

  for (const std::size_t i : m.all()) {
    ContainerPlan& step = plan_.containers[i];
    step.kill = step.kill || (plan_.stopSandbox && record(i).running());
    when(step.start != Starting::no, [&] { step.restarts = nextRestartCount(i); });
  }
  return plan_;
}

void Planner::start(std::size_t i) {
  when(!staysFinished(m, i, reported_.containers[i]),
       [&] { plan_.containers[i].start = Starting::create; });
}

Count Planner::nextRestartCount(std::size_t i) const {
  const Count logged = m.has(Switch::restartCountFromLogs) ? s.node.containers[i].logged : 0;
  return pick(record(i).exists(), incremented(record(i).restarts, m.countLimit()), logged);
}

Bool Planner::keepIfHealthy(std::size_t i) {
  const ContainerProbes probes = probesFor(s, i, record(i));
  const Bool failed = probes.livenessFailed || probes.startup.result == Result::failed;
  when(failed, [&] {
    plan_.containers[i].kill = true;
    if (m.policy(i) != Policy::Never) start(i);
  });
  return !failed;
}

Bool Planner::hasOldImage(std::size_t i) const {
  return m.changesImages() && record(i).image != s.kubelet.worker.pod.spec.containers[i].image;
}

void Planner::replace(std::size_t i) {
  plan_.containers[i].kill = plan_.containers[i].outdated = true;
  start(i);
}

void Planner::planResize(std::size_t i) {
  const Bool restarts =
      m.serves(i) && (m.pod.containers[i].resizePolicy == ResizePolicy::RestartContainer ||
                      s.kubelet.worker.pod.spec.containers[i].sizeNeedsRestart);
  when(needsResize(m, s, i), [&] {
    when(restarts, [&] { replace(i); }).otherwise([&] { plan_.containers[i].resize = true; });
  });
}

void Planner::planReset() {
  // A sandbox that is not ready is replaced first, under any policy, and nothing is removed.
  plan_.createSandbox = !seen_.sandboxReady;
  plan_.stopSandbox = !seen_.sandboxReady && seen_.anyRunning();
  for (const std::size_t i : m.all()) {
    when(m.role(i) != Role::ephemeral && seen_.sandboxReady && record(i).exists(), [&] {
      plan_.containers[i].reset =
          pick(restartsAllAfter(m, i, record(i).exit), Reset::source, Reset::target);
    });
  }
}

void Planner::planEphemeralContainers() {
  for (const std::size_t i : m.inRole(Role::ephemeral)) {
    const ContainerStatus& entry = reported_.containers[i];
    const Bool ran = m.has(Switch::ephemeralStartsOnce) && entry.stopped();
    when(s.kubelet.worker.pod.spec.containers[i].added && !record(i).exists() && !ran,
         [&] { start(i); });
  }
}

Bool Planner::needsRun(std::size_t i) const {
  if (m.has(Switch::ownPolicyInNewSandbox) && m.hasOwnPolicies()) {
    // One that still runs is killed first, and its rules are asked once it has an exit code.
    return pick(record(i).exited(), restartsAfter(m, i, record(i).exit),
                !record(i).running() || m.policy(i) != Policy::Never);
  }
  const Bool hasNoCode = record(i).state.in(Recorded::created, Recorded::unknown);
  const Bool succeeded = (record(i).exited() && isZero(record(i).exit)) ||
                         (hasNoCode && !m.has(Switch::successNeedsExit));
  return !(m.policy(i) == Policy::OnFailure && succeeded);
}

void Planner::planSandbox() {
  const Bool anyBegan = anyOf(seen_.containers, [&](const Record& any) {
    return any.exists() && !(m.has(Switch::unstartedGetsSandbox) &&
                             any.state == Recorded::created && any.restarts == 0);
  });
  const bool podDecides = !(m.has(Switch::ownPolicyInNewSandbox) && m.hasOwnPolicies());
  plan_.stopSandbox = seen_.anyRunning();
  plan_.createSandbox = anyOf(m.apps(), [&](std::size_t i) { return needsRun(i); }) &&
                        !(podDecides && m.pod.policy == Policy::Never && anyBegan);
  when(plan_.createSandbox, [&] {
    if (!m.inits().empty()) return start(0);
    for (const std::size_t i : m.apps()) when(needsRun(i), [&] { start(i); });
  });
}

void Planner::planAppContainers() {
  Bool anyLeft = false;
  for (const std::size_t i : m.apps()) {
    when(record(i).running() && hasOldImage(i), [&] { replace(i); })
        .orWhen(record(i).running(),
                [&] {
                  when(keepIfHealthy(i), [&] {
                    anyLeft = true;
                    planResize(i);
                  });
                })
        .orWhen(shouldContainerBeRestarted(m, i, record(i), s.kubelet.worker.pod.deleted),
                [&] { start(i); });
    anyLeft = anyLeft || plan_.containers[i].start != Starting::no;
  }
  plan_.stopSandbox = !anyLeft;
}

}  // namespace podproof::model
