// kuberuntime/kuberuntime_container.go: the order of init containers, and starting a container.
#include "model/kubelet/container_helpers.hpp"
#include "model/kubelet/kuberuntime.hpp"
#include "model/kubelet/kuberuntime_planner.hpp"
#include "model/kubelet/prober.hpp"
#include "model/node/runtime.hpp"

namespace podproof::model {
namespace {

constexpr const char* goStartContainer =
    "pkg/kubelet/kuberuntime/kuberuntime_container.go:startContainer";

}  // namespace

Bool Planner::computeInitContainerActions() {
  if (m.inits().empty()) return true;
  Bool initialized = anyOf(m.apps(), [&](std::size_t i) {
    return (m.has(Switch::runningAppEndsInit) && record(i).running()) ||
           (m.has(Switch::exitedAppEndsInit) && record(i).exists() && record(i).inSandbox) ||
           (m.has(Switch::sidecars) && record(i).state == Recorded::created &&
            implies(m.has(Switch::initJudgedInSandbox), record(i).inSandbox));
  });
  const bool retriesCreated = !m.has(Switch::sidecars) || m.has(Switch::createdInitRetried);
  // Whether initialization is known to have got past the container at hand.
  Bool passed = initialized;
  for (std::size_t i = m.inits().size(); i-- > 0;) {
    const auto letNextGo = [&] {
      if (i + 1 == m.inits().size()) {
        initialized = true;
      } else {
        when(!passed, [&] { start(i + 1); });
      }
    };
    const Bool leftAlone = !retriesCreated && record(i).state == Recorded::created;
    if (m.role(i) == Role::sidecar) {
      const bool probed = !m.pod.containers[i].startup.empty();
      when(record(i).running(), [&] {
        const Bool started = !probed || probesFor(s, i, record(i)).startup.result == Result::passed;
        when(started, letNextGo);
        when(started && hasOldImage(i), [&] { replace(i); }).otherwise([&] {
          when(keepIfHealthy(i) && started, [&] { planResize(i); });
        });
      }).orWhen((record(i).exists() || passed) && !leftAlone, [&] { start(i); });
    } else {
      when(!passed, [&] { planResize(i); });
      when(!passed && record(i).exists() && !record(i).running() && !leftAlone, [&] {
        when(record(i).exited() && isZero(record(i).exit), letNextGo)
            .orWhen(record(i).state == Recorded::created ||
                        restartsAfter(m, i, pick(record(i).exited(), record(i).exit, Exit::error)),
                    [&] { start(i); })
            .otherwise([&] { plan_.stopSandbox = true; });
      });
    }
    passed = passed || record(i).exists();
  }
  when(!passed, [&] { start(0); });
  return initialized;
}

void addStartSteps(const Config& m, Steps& steps, std::size_t i) {
  steps.must({named(m, "worker.create", i), actor::worker, about(m, "creates container {}", i),
              goStartContainer},
             [=, &m](State& s) {
               require(canCreate(m, s, i));
               createInstance(m, s, i);
             });

  steps.must({named(m, "worker.start", i), actor::worker, about(m, "starts container {}", i),
              goStartContainer},
             [=, &m](State& s) {
               Sym<Starting>& start = s.kubelet.worker.plan.containers[i].start;
               require(isNextToStart(m, s, i) && !canCreate(m, s, i) &&
                       start.in(Starting::create, Starting::launch));
               const Bool possible = s.node.runtime.sandboxReady &&
                                     s.node.runtime.containers[i].state == Recorded::created;
               when(possible, [&] { launchInstance(m, s, i); });
               when(possible && m.pod.containers[i].postStart, [&] {
                 start = Starting::hook;
               }).otherwise([&] { endStart(s, i, !possible); });
             });

  steps.may({named(m, "worker.start-too-late", i), actor::worker,
             about(m, "fails to start {} in a sandbox that has stopped", i), goStartContainer},
            [=, &m](State& s) {
              require(isNextToStart(m, s, i) &&
                      s.kubelet.worker.plan.containers[i].start == Starting::create &&
                      !s.node.runtime.sandboxReady);
              require(m.allows(Fault::sandboxLoss) || m.allows(Fault::lostRecords) ||
                      !m.has(Switch::workerStages));
              createInstance(m, s, i);
              recordStartError(s, i);
              endStart(s, i, true);
            });

  addBackOffSteps(m, steps, i);

  steps.fault(Fault::failedStart,
              {named(m, "worker.fail-create", i), actor::worker,
               about(m, "cannot pull or create {}", i), goStartContainer},
              [=, &m](State& s) {
                require(canCreate(m, s, i));
                endStart(s, i, true);
              });

  addAbortedStartStep(m, steps, i);

  // containerd records such an instance as exited with 128; other runtimes leave it created.
  for (const bool recorded : {true, false}) {
    steps.fault(
        Fault::failedStart,
        {named(m, recorded ? "worker.fail-start" : "worker.leave-created", i), actor::worker,
         about(m, recorded ? "fails to start {}" : "fails to start {}, which stays created", i),
         goStartContainer},
        [=, &m](State& s) {
          require(canCreate(m, s, i));
          createInstance(m, s, i);
          if (recorded) recordStartError(s, i);
          endStart(s, i, true);
        });
  }
}

}  // namespace podproof::model
