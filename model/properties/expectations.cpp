// What the authors of public bug reports expected. None of it is promised upstream.
#include <algorithm>

#include "model/properties/properties.hpp"

namespace podproof::model {
namespace {

Bool nodeIsOn(const State& s) { return s.node.power != Power::off; }

Bool exitCodeKept(const Config& m, const State& s) {
  return allOf(m.all(), [&](std::size_t i) {
    return implies(shown(s, i).exit == Exit::lost || shown(s, i).last == Exit::lost,
                   s.node.containers[i].lastRun == Run::never);
  });
}

Bool rejectedNeverRan(const Config& m, const State& s) {
  return implies(s.api.status.reason == Reason::Rejected, allOf(m.all(), [&](std::size_t i) {
                   return implies(shown(s, i).terminated(), s.node.containers[i].instance != 0);
                 }));
}

Bool killedPodNotReady(const Config&, const State& s) {
  const Status& cached = s.manager.cache.status;
  return implies(cached.reason != Reason::none, !cached.isReady());
}

Bool restartKeepsReady(const Config& m, const Transition& t) {
  if (t.step.actor != actor::writer || m.pod.readinessGate) return true;
  const Bool undisturbed =
      isWanted(t.after) && allOf(m.all(), [&](std::size_t i) {
        return !m.serves(i) || (t.after.node.runtime.containers[i].predatesKubelet &&
                                !t.after.node.containers[i].failedProbe &&
                                shown(t.before, i).instance == t.after.node.containers[i].instance);
      });
  return implies(undisturbed && t.before.api.status.isReady(), t.after.api.status.isReady());
}

Bool probeGatesRespected(const Config& m, const State& s) {
  return allOf(m.all(), [&](std::size_t i) {
    const Truth& truth = s.node.containers[i];
    const bool probed = m.serves(i) && !m.pod.containers[i].readiness.empty();
    return implies(probed && shown(s, i).ready && shown(s, i).instance == truth.instance,
                   truth.passedProbe);
  });
}

Bool initDoneWhileAppRuns(const Config& m, const State& s) {
  return implies(anyOf(m.apps(), [&](std::size_t i) { return shown(s, i).running(); }),
                 allOf(m.inRole(Role::init), [&](std::size_t i) { return !shown(s, i).fresh(); }));
}

Bool reinitReportsPending(const Config& m, const State& s) {
  return implies(
      s.api.status.phase == Phase::Running,
      allOf(m.inRole(Role::init), [&](std::size_t i) { return !shown(s, i).running(); }));
}

Bool initOrder(const Config& m, const Transition& t) {
  return implies(anyOf(m.apps(), [&](std::size_t i) { return begins(t, i); }),
                 allOf(m.inRole(Role::init),
                       [&](std::size_t i) { return t.after.node.containers[i].doneInSandbox; }));
}

Bool noResetToWaiting(const Config& m, const Transition& t) {
  const Bool initialized = t.after.api.deleted() || anyOf(m.apps(), [&](std::size_t i) {
                             return shown(t.after, i).running();
                           });
  return implies(
      stays(t), allOf(m.all(), [&](std::size_t i) {
        const Bool hadRun = shown(t.before, i).running() || shown(t.before, i).stopped();
        return !(hadRun && shown(t.after, i).fresh() && (m.role(i) == Role::app || initialized));
      }));
}

Bool finishedRunsOnce(const Config& m, const Transition& t) {
  return allOf(m.apps(), [&](std::size_t i) {
    return implies(begins(t, i) && shown(t.before, i).terminated(),
                   !isFinal(m, i, shown(t.before, i)));
  });
}

Bool statusConverges(const Config& m, const State& s) {
  return allOf(m.all(), [&](std::size_t i) {
    return implies(nodeIsOn(s) && !hookHangs(s) && shown(s, i).running(), runs(s, i)) &&
           implies(isWanted(s) && runs(s, i), shown(s, i).running());
  });
}

Bool eventuallyStarted(const Config& m, const State& s) {
  const Bool nothingToWaitFor = allOf(m.inits(), [&](std::size_t i) -> Bool {
    const std::vector<Answer>& startup = m.pod.containers[i].startup;
    if (m.role(i) == Role::init) return !runs(s, i);
    return startup.empty() || std::ranges::count(startup, Answer::ok) > 0;
  });
  const Bool due = anyOf(m.apps(), [&](std::size_t i) {
    return s.node.containers[i].lastRun == Run::never ||
           (m.policy(i) == Policy::Always && !runs(s, i));
  });
  return !(isWanted(s) && nothingToWaitFor && due);
}

}  // namespace

std::vector<Property> expectations() {
  const Standing assumption = Standing::assumption;
  return {
      {"exit-code-kept", assumption,
       "A container that ran is shown with its real exit, never as ContainerStatusUnknown.",
       exitCodeKept},
      {"rejected-never-ran", assumption,
       "In a rejected pod, a container that was never created is not shown terminated.",
       rejectedNeverRan},
      {"killed-pod-not-ready", assumption,
       "The status that the kubelet makes when it decides to kill a pod is not Ready.",
       killedPodNotReady},
      {"restart-keeps-ready", assumption,
       "A restart of the kubelet does not make a healthy pod unready.", nullptr, restartKeepsReady},
      {"restart-keeps-admission", assumption,
       "A restart of the kubelet does not fail a pod that is running.",
       [](const Config&, const State& s) {
         return s.manager.cache.status.reason != Reason::Rejected || !s.node.runtime.anyRunning();
       }},
      {"probe-gates-respected", assumption,
       "A container is shown ready only after its own readiness probe has passed.",
       probeGatesRespected},
      {"init-done-while-app-runs", assumption,
       "While an app container is shown running, no init container is shown as yet to run.",
       initDoneWhileAppRuns},
      {"reinit-reports-pending", assumption,
       "A pod whose init container is shown running is not Running.", reinitReportsPending},
      {"init-order", assumption,
       "An app container starts only after every init container has succeeded in its sandbox.",
       nullptr, initOrder},
      {"no-reset-to-waiting", assumption,
       "A container that was shown to have run is not next shown as new, unless the pod "
       "initializes again.",
       nullptr, noResetToWaiting},
      {"finished-runs-once", assumption,
       "An app container that is shown as finished for good is not started again.", nullptr,
       finishedRunsOnce},
      {"status-converges", assumption, "The API comes to show which containers run.", nullptr,
       nullptr, statusConverges},
      {"eventually-started", assumption,
       "An app container that is due to start, and waits for nothing, starts.", nullptr, nullptr,
       eventuallyStarted},
      {"eventually-terminal", assumption,
       "A deleted pod that stays in the API gets a terminal phase, while its node is on.", nullptr,
       nullptr,
       [](const Config& m, const State& s) {
         return implies(s.api.deleted() && s.api.present() && nodeIsOn(s) && !m.pod.isStatic,
                        s.api.status.terminal());
       }},
  };
}

}  // namespace podproof::model
