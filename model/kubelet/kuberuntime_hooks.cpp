// kuberuntime/kuberuntime_container.go: the hooks around a container's run, and the grace period
// that killContainer gives it.
#include "model/kubelet/kubelet_pods_cleanups.hpp"
#include "model/kubelet/kuberuntime.hpp"

namespace podproof::model {
namespace {

constexpr const char* goPostStart =
    "pkg/kubelet/kuberuntime/kuberuntime_container.go:startContainer";
constexpr const char* goKillContainer =
    "pkg/kubelet/kuberuntime/kuberuntime_container.go:killContainer";

Bool runsNow(const State& s, std::size_t i) { return s.node.runtime.containers[i].running(); }

void addPostStartSteps(const Config& m, Steps& steps, std::size_t i) {
  const auto start = [i](State& s) -> Sym<Starting>& {
    return s.kubelet.worker.plan.containers[i].start;
  };
  const auto fail = [=](State& s) {
    start(s) = Starting::hookFailed;
    s.node.containers[i].postStart = Hooked::failed;
  };
  const auto label = [&](const char* name, const char* text) {
    return Label(named(m, name, i), actor::worker, about(m, text, i), goPostStart);
  };

  steps.must(label("worker.post-start", "runs the postStart hook of {}, which passes"),
             [=](State& s) {
               require(start(s) == Starting::hook);
               s.node.containers[i].postStart = Hooked::passed;
               endStart(s, i, false);
             });

  steps.may(label("worker.fail-post-start", "runs the postStart hook of {}, which fails"),
            [=, &m](State& s) {
              require(start(s) == Starting::hook);
              when(m.canRestart(i) && runsNow(s, i), [&] { spendRestart(m, s); });
              fail(s);
            });

  steps.fault(Fault::hungHook,
              label("worker.hang-post-start", "runs the postStart hook of {}, which hangs"),
              [=](State& s) {
                require(start(s) == Starting::hook && runsNow(s, i));
                start(s) = Starting::hung;
              });

  steps.must(label("worker.leave-post-start", "is freed from the postStart hook of {}"),
             [=, &m](State& s) {
               const Bool cancelled =
                   m.has(Switch::hookEndsWithPod) && s.kubelet.worker.stage == Stage::terminating;
               require(start(s) == Starting::hung && (!runsNow(s, i) || cancelled));
               fail(s);
             });

  steps.must(label("worker.give-up-start", "notes that the start of {} failed in its hook"),
             [=](State& s) {
               require(start(s) == Starting::hookFailed && !runsNow(s, i));
               endStart(s, i, true);
             });
}

void endGrace(const Config& m, State& s) {
  s.kubelet.worker.plan.graceOver = true;
  for (const std::size_t i : m.all()) {
    Sym<PreStop>& hook = s.kubelet.containers[i].preStop;
    when(m.pod.containers[i].preStop && isToBeStopped(m, s, i) && runsNow(s, i) &&
             hook != PreStop::ended,
         [&] { hook = PreStop::cut; });
  }
}

void addPreStopSteps(const Config& m, Steps& steps, std::size_t i) {
  const auto run = [&m, i](PreStop outcome) {
    return [&m, i, outcome](State& s) {
      Sym<PreStop>& hook = s.kubelet.containers[i].preStop;
      require(isToBeStopped(m, s, i) && runsNow(s, i) && hook == PreStop::notRun);
      hook = outcome;
    };
  };
  const auto label = [&](const char* name, const char* text) {
    return Label(named(m, name, i), actor::worker, about(m, text, i), goKillContainer);
  };
  // A failure is only logged.
  steps.must(label("worker.pre-stop", "runs the preStop hook of {}, which passes or fails"),
             run(PreStop::ended));
  steps.fault(Fault::hungHook,
              label("worker.hang-pre-stop", "runs the preStop hook of {}, which hangs"),
              run(PreStop::hung));
  steps.must(label("worker.cut-pre-stop", "waits out the grace period for the hook of {}"),
             [&m, i](State& s) {
               require(s.kubelet.containers[i].preStop == PreStop::hung && isToBeStopped(m, s, i) &&
                       runsNow(s, i));
               endGrace(m, s);
             });
}

}  // namespace

Bool isToBeStopped(const Config& m, const State& s, std::size_t i) {
  const Worker& worker = s.kubelet.worker;
  const ContainerPlan& step = worker.plan.containers[i];
  return step.kill || step.start == Starting::hookFailed || worker.round == Round::stopping ||
         isOrphaned(m, s);
}

Bool isSignalled(const Config& m, const State& s, std::size_t i) {
  const Worker& worker = s.kubelet.worker;
  // Sidecars are told to stop after the app containers have, while there is time.
  const Bool waitsForApps = m.role(i) == Role::sidecar && worker.round == Round::stopping &&
                            !worker.plan.graceOver &&
                            anyOf(m.apps(), [&](std::size_t app) { return runsNow(s, app); });
  const Bool waitsForHook = m.pod.containers[i].preStop &&
                            s.kubelet.containers[i].preStop.in(PreStop::notRun, PreStop::hung);
  // RestartAllContainers gives no grace period, and so runs no hook.
  return (isToBeStopped(m, s, i) && !waitsForApps && !waitsForHook) || isNextToReset(m, s, i);
}

Bool hookHangs(const State& s) {
  return anyOf(s.kubelet.worker.plan.containers,
               [](const ContainerPlan& step) { return step.start == Starting::hung; });
}

void addHookSteps(const Config& m, Steps& steps, std::size_t i) {
  if (m.pod.containers[i].postStart) addPostStartSteps(m, steps, i);
  if (m.pod.containers[i].preStop) addPreStopSteps(m, steps, i);
}

void addGraceStep(const Config& m, Steps& steps) {
  steps.fault(
      Fault::graceExpiry,
      {"worker.end-grace", actor::worker, "reaches the end of the grace period", goKillContainer},
      [&m](State& s) {
        const Worker& worker = s.kubelet.worker;
        require(
            worker.round.in(Round::acting, Round::stopping) && !worker.plan.graceOver &&
            anyOf(m.all(), [&](std::size_t i) { return isToBeStopped(m, s, i) && runsNow(s, i); }));
        endGrace(m, s);
      });
}

}  // namespace podproof::model
