// kuberuntime/kuberuntime_manager.go: computePodActions, and the order in which SyncPod acts.
#include "model/kubelet/container_helpers.hpp"
#include "model/kubelet/kubelet_pods_cleanups.hpp"
#include "model/kubelet/kuberuntime.hpp"
#include "model/kubelet/kuberuntime_planner.hpp"
#include "model/kubelet/prober.hpp"

namespace podproof::model {
namespace {

constexpr const char* goDoBackOff = "pkg/kubelet/kuberuntime/kuberuntime_manager.go:doBackOff";

Bool killsDone(const State& s) {
  Bool done = true;
  for (std::size_t i = 0; i < s.node.containers.size(); ++i) {
    done = done &&
           !(s.kubelet.worker.plan.containers[i].kill && s.node.runtime.containers[i].running());
  }
  return done;
}

}  // namespace

Plan computePodActions(const Config& m, const State& s, const Status& reported) {
  return Planner(m, s, reported).plan();
}

Plan Planner::plan() {
  when(seen_.sandboxReady, [&] {
    const Bool initialized = computeInitContainerActions();
    when(initialized && !plan_.stopSandbox, [&] { planAppContainers(); });
    when(plan_.stopSandbox, [&] { ir::clear(plan_.containers); });
  }).otherwise([&] { planSandbox(); });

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

void Planner::planSandbox() {
  const auto needsRun = [&](std::size_t i) {
    const Bool hasNoCode = record(i).state.in(Recorded::created, Recorded::unknown);
    const Bool succeeded = (record(i).exited() && isZero(record(i).exit)) ||
                           (hasNoCode && !m.has(Switch::successNeedsExit));
    return !(m.policy(i) == Policy::OnFailure && succeeded);
  };
  const Bool anyBegan = anyOf(seen_.containers, [&](const Record& any) {
    return any.exists() && !(m.has(Switch::unstartedGetsSandbox) &&
                             any.state == Recorded::created && any.restarts == 0);
  });
  plan_.stopSandbox = seen_.anyRunning();
  plan_.createSandbox = anyOf(m.apps(), needsRun) && !(m.pod.policy == Policy::Never && anyBegan);
  when(plan_.createSandbox, [&] {
    if (!m.inits().empty()) return start(0);
    for (const std::size_t i : m.apps()) when(needsRun(i), [&] { start(i); });
  });
}

void Planner::planAppContainers() {
  Bool anyLeft = false;
  for (const std::size_t i : m.apps()) {
    when(record(i).running(), [&] {
      anyLeft = keepIfHealthy(i) || anyLeft;
    }).orWhen(shouldContainerBeRestarted(m, i, record(i), s.kubelet.worker.pod.deleted), [&] {
      start(i);
    });
    anyLeft = anyLeft || plan_.containers[i].start != Starting::no;
  }
  plan_.stopSandbox = !anyLeft;
}

Bool isActing(const State& s) { return s.kubelet.worker.round == Round::acting; }

Bool isNextToStart(const State& s, std::size_t i) {
  const Plan& plan = s.kubelet.worker.plan;
  Bool next = isActing(s) && killsDone(s) && !plan.stopSandbox && !plan.createSandbox;
  for (std::size_t earlier = 0; earlier < i; ++earlier)
    next = next && plan.containers[earlier].start == Starting::no;
  return next && plan.containers[i].start != Starting::no;
}

Bool canCreate(const State& s, std::size_t i) {
  return isNextToStart(s, i) && s.kubelet.worker.plan.containers[i].start == Starting::create &&
         s.node.runtime.sandboxReady;
}

void endStart(State& s, std::size_t i, const Bool& blocked) {
  s.kubelet.containers[i].startBlocked = blocked;
  s.kubelet.containers[i].backOffOver = false;
  ir::clear(s.kubelet.worker.plan.containers[i]);
}

void finishActing(State& s) {
  Plan& plan = s.kubelet.worker.plan;
  Bool left = plan.stopSandbox || plan.createSandbox;
  for (std::size_t i = 0; i < plan.containers.size(); ++i) {
    ContainerPlan& step = plan.containers[i];
    step.kill = step.kill && s.node.runtime.containers[i].running();
    left = left || step.kill || step.start != Starting::no;
  }
  when(isActing(s) && !left, [&] {
    s.kubelet.worker.round = Round::idle;
    s.kubelet.worker.fresh = false;
  });
}

void addSandboxSteps(const Config& m, Steps& steps) {
  steps.must({"worker.stop-sandbox", actor::worker, "stops the sandbox",
              "pkg/kubelet/kuberuntime/kuberuntime_manager.go:killPodWithSyncResult"},
             [](State& s) {
               require(isActing(s) && s.kubelet.worker.plan.stopSandbox && killsDone(s));
               s.node.runtime.sandboxReady = false;
               s.kubelet.worker.plan.stopSandbox = false;
             });

  addOrphanedSandboxStep(m, steps);

  steps.must({"worker.create-sandbox", actor::worker, "creates a sandbox",
              "pkg/kubelet/kuberuntime/kuberuntime_manager.go:SyncPod"},
             [&m](State& s) {
               Plan& plan = s.kubelet.worker.plan;
               require(isActing(s) && plan.createSandbox && !plan.stopSandbox);
               plan.createSandbox = false;
               s.node.lostSandbox = s.node.lostSandbox || s.node.runtime.anyRecord();
               s.node.runtime.sandboxReady = true;
               for (Record& record : s.node.runtime.containers) record.inSandbox = false;
               for (Truth& truth : s.node.containers) truth.doneInSandbox = false;
               // Initialization begins again, so the init containers' records go, and their logs
               // with them.
               for (const std::size_t i : m.inits()) {
                 when(s.node.runtime.containers[i].exists(),
                      [&] { s.node.containers[i].logged = 0; });
                 ir::clear(s.node.runtime.containers[i]);
               }
             });
}

void addBackOffSteps(const Config& m, Steps& steps, std::size_t i) {
  steps.may({named(m, "worker.back-off", i), actor::worker, about(m, "puts off restarting {}", i),
             goDoBackOff},
            [=](State& s) {
              // The first restart is never delayed.
              const Record& record = s.node.runtime.containers[i];
              const ContainerMemory& memory = s.kubelet.containers[i];
              require(canCreate(s, i) && !memory.backOffOver &&
                      (memory.startBlocked || (record.exited() && record.restarts != 0)));
              endStart(s, i, true);
            });

  steps.must({named(m, "kubelet.end-back-off", i), actor::kubelet,
              about(m, "reaches the end of the back-off of {}", i), goDoBackOff},
             [i](State& s) {
               require(s.kubelet.containers[i].startBlocked);
               s.kubelet.containers[i].backOffOver = true;
             });
}

}  // namespace podproof::model
