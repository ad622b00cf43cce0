// kuberuntime/kuberuntime_manager.go: the order in which SyncPod carries out its plan.
#include "model/kubelet/kubelet_pods_cleanups.hpp"
#include "model/kubelet/kuberuntime.hpp"
#include "model/kubelet/pod_workers.hpp"
#include "model/kubelet/status_manager_steps.hpp"
#include "model/node/losses.hpp"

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

Bool isPastSandbox(const State& s) {
  const Plan& plan = s.kubelet.worker.plan;
  return isActing(s) && killsDone(s) && !plan.stopSandbox && !plan.createSandbox;
}

Bool plansResize(const State& s) {
  return anyOf(s.kubelet.worker.plan.containers, [](auto& step) { return step.resize; });
}

}  // namespace

Bool isActing(const State& s) { return s.kubelet.worker.round == Round::acting; }

Bool isNextToResize(const State& s) { return isPastSandbox(s) && plansResize(s); }

Bool isNextToStart(const Config& m, const State& s, std::size_t i) {
  const Plan& plan = s.kubelet.worker.plan;
  const auto rank = [&](std::size_t c) { return std::pair(m.role(c) != Role::ephemeral, c); };
  Bool next = isPastSandbox(s) && !plansResize(s);
  for (const std::size_t other : m.all()) {
    if (rank(other) < rank(i)) next = next && plan.containers[other].start == Starting::no;
  }
  return next && plan.containers[i].start != Starting::no;
}

Bool isNextToReset(const Config& m, const State& s, std::size_t i) {
  if (!m.canRestartAll()) return false;
  const auto reset = [&](std::size_t c) { return s.kubelet.worker.plan.containers[c].reset; };
  const auto rank = [&](std::size_t c) { return std::pair(m.initializes(c), c); };
  return reset(i) != Reset::no && allOf(m.all(), [&](std::size_t other) {
           return reset(other) == Reset::no ||
                  pick(reset(other) == reset(i), rank(other) >= rank(i), reset(i) == Reset::target);
         });
}

Bool canCreate(const Config& m, const State& s, std::size_t i) {
  return isNextToStart(m, s, i) && s.kubelet.worker.plan.containers[i].start == Starting::create &&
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
    step.outdated = step.outdated && step.kill;
    left =
        left || step.kill || step.start != Starting::no || step.resize || step.reset != Reset::no;
  }
  when(isActing(s) && !left, [&] {
    s.kubelet.worker.round = Round::idle;
    s.kubelet.worker.fresh = plan.graceOver = false;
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
               if (m.has(Switch::sandboxCondition) && m.has(Switch::sandboxReportedEarly))
                 callManager(m, s, Call(CallKind::sandboxReady, s.kubelet.worker.pod));
             });
}

void addResetStep(const Config& m, Steps& steps, std::size_t i) {
  if (m.role(i) == Role::ephemeral) return;
  steps.must({named(m, "worker.reset", i), actor::worker,
              about(m, "removes {}, to restart all containers", i),
              "pkg/kubelet/kuberuntime/kuberuntime_manager.go:SyncPod"},
             [&m, i](State& s) {
               require(isNextToReset(m, s, i) && !s.node.runtime.containers[i].running());
               s.kubelet.worker.plan.containers[i].reset = Reset::no;
               ir::clear(s.node.runtime.containers[i]);
               s.node.containers[i].doneInSandbox = false;
               if (!m.has(Switch::resetKeepsLogs)) s.node.containers[i].logged = 0;
               noteLoss(s, i, true);
               Worker& worker = s.kubelet.worker;
               const Bool done = allOf(worker.plan.containers,
                                       [](auto& step) { return step.reset == Reset::no; });
               when(m.has(Switch::resetRequeuesPod) && done, [&] { queueUpdate(s, worker.pod); });
             });
}

void addBackOffSteps(const Config& m, Steps& steps, std::size_t i) {
  steps.may({named(m, "worker.back-off", i), actor::worker, about(m, "puts off restarting {}", i),
             goDoBackOff},
            [=, &m](State& s) {
              // The first restart is never delayed.
              const Record& record = s.node.runtime.containers[i];
              const ContainerMemory& memory = s.kubelet.containers[i];
              require(canCreate(m, s, i) && !memory.backOffOver &&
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
