// computePodActions: what to kill and start. It looks at the runtime, and only our fix at a
// reported status.
#include "model/steps.hpp"

namespace podproof::model {
namespace {

class Planner {
 public:
  Planner(const Config& config, const State& state, const Status& reported)
      : m(config),
        s(state),
        reported_(reported),
        seen_(s.kubelet.worker.seen),
        plan_(m.pod.containers.size()) {}

  Plan plan() {
    when(seen_.sandboxReady, [&] {
      const Bool initialized = planInitContainers();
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

 private:
  const Record& record(std::size_t i) const { return seen_.containers[i]; }
  void start(std::size_t i) {
    when(!staysFinished(m, i, reported_.containers[i]),
         [&] { plan_.containers[i].start = Starting::create; });
  }

  Count nextRestartCount(std::size_t i) const {
    const Count logged = m.has(Switch::restartCountFromLogs) ? s.node.containers[i].logged : 0;
    return pick(record(i).exists(), incremented(record(i).restarts, m.countLimit()), logged);
  }

  void planSandbox() {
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

  /// Kills a running container whose probe failed. Returns whether it is kept.
  Bool keepIfHealthy(std::size_t i) {
    const ContainerProbes probes = probesFor(s, i, record(i));
    const Bool failed = probes.livenessFailed || probes.startup.result == Result::failed;
    when(failed, [&] {
      plan_.containers[i].kill = true;
      if (m.policy(i) != Policy::Never) start(i);
    });
    return !failed;
  }

  /// Goes from the last init container to the first. Returns whether the app containers may run.
  Bool planInitContainers() {
    if (m.inits().empty()) return true;
    Bool initialized = anyOf(m.apps(), [&](std::size_t i) {
      return (m.has(Switch::runningAppEndsInit) && record(i).running()) ||
             (m.has(Switch::sidecars) && record(i).state == Recorded::created &&
              implies(m.has(Switch::initJudgedInSandbox), record(i).inSandbox));
    });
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
      if (m.role(i) == Role::sidecar) {
        const bool probed = !m.pod.containers[i].startup.empty();
        when(record(i).running(), [&] {
          when(!probed || probesFor(s, i, record(i)).startup.result == Result::passed, letNextGo);
          keepIfHealthy(i);
        }).orWhen(record(i).exists() || passed, [&] { start(i); });
      } else {
        when(!passed && record(i).exists() && !record(i).running(), [&] {
          when(record(i).exited() && isZero(record(i).exit), letNextGo)
              .orWhen(
                  record(i).state == Recorded::created ||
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

  void planAppContainers() {
    Bool anyLeft = false;
    for (const std::size_t i : m.apps()) {
      when(record(i).running(), [&] {
        anyLeft = keepIfHealthy(i) || anyLeft;
      }).orWhen(shouldStart(m, i, record(i), s.kubelet.worker.pod.deleted), [&] { start(i); });
      anyLeft = anyLeft || plan_.containers[i].start != Starting::no;
    }
    plan_.stopSandbox = !anyLeft;
  }

  const Config& m;
  const State& s;
  const Status& reported_;
  const Runtime& seen_;
  Plan plan_;
};

}  // namespace

Plan planActions(const Config& m, const State& s, const Status& reported) {
  return Planner(m, s, reported).plan();
}

}  // namespace podproof::model
