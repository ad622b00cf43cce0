// prober/worker.go. Workers read the cached status, not the runtime. One step stands for a whole
// run of equal answers, as long as the probe's threshold.
#include <array>

#include "model/kubelet/prober.hpp"
#include "model/kubelet/status_manager_steps.hpp"
#include "model/names.hpp"

namespace podproof::model {
namespace {

constexpr const char* goDoProbe = "pkg/kubelet/prober/worker.go:doProbe";

std::string answerText(Answer answer, bool passed) {
  const std::array<std::string, 4> texts{"", "", " after a redirect to the same host",
                                         " on a redirect to another host"};
  return (passed ? " passes" : " fails") + texts.at(static_cast<std::size_t>(answer));
}

Bool probesRun(const State& s, std::size_t i) {
  return s.kubelet.probing && !s.kubelet.containers[i].probesEnded && cachedEntry(s, i).running() &&
         !s.manager.cache.status.terminal();
}

/// The instance that is probed still runs. An answer from one that has died changes nothing that
/// its death does not.
Bool answers(const State& s, std::size_t i) {
  const Record& record = s.node.runtime.containers[i];
  return record.running() && record.instance == cachedEntry(s, i).instance;
}

/// A probe goes to the pod's address, so a newer instance can pass in the place of the cached one.
Bool listens(const State& s, std::size_t i) { return s.node.runtime.containers[i].running(); }

/// Liveness and startup probes stop when the worker begins to kill the pod.
Bool mayKill(const Config& m, const State& s) {
  return !(m.has(Switch::workerStages) && s.kubelet.worker.round == Round::stopping);
}

/// The readiness or the startup probe of one container.
struct FlagProbe {
  const Config& m;
  std::size_t i;
  CallKind kind;

  Probe& in(State& s) const {
    ContainerProbes& probes = s.kubelet.containers[i].probes;
    return kind == CallKind::readiness ? probes.readiness : probes.startup;
  }
  Bool flag(const State& s) const {
    return kind == CallKind::readiness ? cachedEntry(s, i).ready : cachedEntry(s, i).started;
  }
  std::string name(const std::string& what) const {
    return named(m, "probe." + nameOf(kind) + "-" + what, i);
  }
  std::string text(const std::string& what) const {
    return about(m, "finds that the " + nameOf(kind) + " probe of {}" + what, i);
  }
  const char* goSetter() const {
    return kind == CallKind::readiness
               ? "pkg/kubelet/status/status_manager.go:SetContainerReadiness"
               : "pkg/kubelet/status/status_manager.go:SetContainerStartup";
  }

  void tell(State& s, const Count& instance, const Bool& value) const {
    Call call(kind, m.pod.containers.size());
    call.container = static_cast<int>(i);
    call.instance = instance;
    call.value = value;
    callManager(m, s, call);
  }
  void announce(State& s) const {
    in(s).unannounced = false;
    tell(s, cachedEntry(s, i).instance, in(s).result == Result::passed);
  }
  void store(State& s, const Sym<Result>& result) const {
    require(in(s).result != result);
    in(s).result = result;
    in(s).unannounced = true;
  }
};

void addSeedingSteps(const FlagProbe& probe, Steps& steps) {
  const Config& m = probe.m;
  const std::size_t i = probe.i;
  steps.must({probe.name("seed"), actor::prober,
              probe.text(" has a new container, and resets its result"), goDoProbe},
             [=, &m](State& s) {
               require(probesRun(s, i) && probe.in(s).result == Result::none);
               const Bool kept = m.has(Switch::flagsFollowInstance) ||
                                 (m.has(Switch::keepReadyOnRestart) &&
                                  s.node.runtime.containers[i].predatesKubelet);
               const Bool startedSidecar = kept && m.has(Switch::sidecarStartupReseeded) &&
                                           m.role(i) == Role::sidecar &&
                                           probe.kind == CallKind::startup && probe.flag(s);
               require(!kept || startedSidecar);
               probe.store(s, pick(startedSidecar, Result::passed, Result::seeded));
             });

  steps.must(
      {probe.name("announce"), actor::syncLoop,
       about(m, "passes the " + nameOf(probe.kind) + " result of {} to the status manager", i),
       probe.goSetter()},
      [=](State& s) {
        require(probe.in(s).unannounced);
        probe.announce(s);
      });
}

void addReadinessSteps(const Config& m, Steps& steps, std::size_t i) {
  const FlagProbe probe{m, i, CallKind::readiness};
  for (const Answer answer : m.pod.containers[i].readiness) {
    const bool passed = passes(m.cluster.kubelet(), answer);
    steps.add(passed || m.pod.containers[i].readiness.size() == 1,
              {probe.name(nameOf(answer)), actor::prober, probe.text(answerText(answer, passed)),
               goDoProbe},
              [=, &m](State& s) {
                require(probesRun(s, i) && cachedEntry(s, i).started && (!passed || listens(s, i)));
                (passed ? s.node.containers[i].passedProbe : s.node.containers[i].failedProbe) =
                    true;
                probe.store(s, passed ? Result::passed : Result::failed);
              });
  }
  addSeedingSteps(probe, steps);

  steps.may(
      {probe.name("late"), actor::syncLoop,
       about(m, "passes on a readiness result for an earlier run of {}", i), probe.goSetter()},
      [=](State& s) {
        // It changes nothing, as the model's manager shows; an implementation has to agree.
        require(s.kubelet.probing && cachedEntry(s, i).instance == 2);
        probe.tell(s, 1, !cachedEntry(s, i).ready);
      });
}

void addStartupSteps(const Config& m, Steps& steps, std::size_t i) {
  const FlagProbe probe{m, i, CallKind::startup};
  for (const Answer answer : m.pod.containers[i].startup) {
    const bool passed = passes(m.cluster.kubelet(), answer);
    steps.add(passed,
              {probe.name(nameOf(answer)), actor::prober, probe.text(answerText(answer, passed)),
               goDoProbe},
              [=, &m](State& s) {
                // A worker that is told to stop can still make one probe.
                require(probesRun(s, i) &&
                        (passed ? listens(s, i) : answers(s, i) && mayKill(m, s)) &&
                        !cachedEntry(s, i).started);
                require(probe.in(s).result.in(Result::none, Result::seeded));
                if (!passed && m.canRestart(i)) spendRestart(m, s);
                if (!passed) s.node.containers[i].answer = answer;
                probe.store(s, passed ? Result::passed : Result::failed);
              });
  }
  addSeedingSteps(probe, steps);
}

void addLivenessSteps(const Config& m, Steps& steps, std::size_t i) {
  for (const Answer answer : m.pod.containers[i].liveness) {
    if (passes(m.cluster.kubelet(), answer)) continue;
    steps.may(
        {named(m, "probe.liveness-" + nameOf(answer), i), actor::prober,
         about(m, "finds that the liveness probe of {}" + answerText(answer, false), i), goDoProbe},
        [=, &m](State& s) {
          Bool& failed = s.kubelet.containers[i].probes.livenessFailed;
          require(probesRun(s, i) && answers(s, i) && mayKill(m, s) && cachedEntry(s, i).started &&
                  !failed);
          if (m.canRestart(i)) spendRestart(m, s);
          failed = true;
          s.node.containers[i].answer = answer;
        });
  }
}

void addGivingUp(const Config& m, Steps& steps, std::size_t i) {
  const bool byOwnPolicy = m.has(Switch::containerRestartRules) && m.role(i) == Role::app;
  if (byOwnPolicy ? m.policy(i) == Policy::Always : m.pod.policy != Policy::Never) return;
  if (m.role(i) == Role::sidecar && m.has(Switch::sidecarProbesSurvive)) return;
  steps.may({named(m, "probe.give-up", i), actor::prober,
             about(m, "sees {} terminated for good, and ends its workers", i), goDoProbe},
            [=, &m](State& s) {
              require(s.kubelet.probing && cachedEntry(s, i).terminated());
              if (byOwnPolicy)
                require(!restartsAfter(m, i, cachedEntry(s, i).exit) &&
                        s.manager.cache.status.allRestarting != Condition::True);
              s.kubelet.containers[i].probesEnded = true;
            });
}

}  // namespace

bool passes(const Release& release, Answer answer) {
  return answer == Answer::ok ||
         (answer == Answer::redirectToOtherHost && release.has(Switch::localRedirectsOnly));
}

void addProbeSteps(const Config& m, Steps& steps) {
  bool setsFlags = false;
  for (const std::size_t i : m.all()) {
    const ContainerShape& shape = m.pod.containers[i];
    if (!m.serves(i)) continue;
    if (!shape.startup.empty()) addStartupSteps(m, steps, i);
    if (!shape.readiness.empty()) addReadinessSteps(m, steps, i);
    addLivenessSteps(m, steps, i);

    if (hasProbes(shape)) addGivingUp(m, steps, i);
    setsFlags = setsFlags || !shape.startup.empty() || !shape.readiness.empty();
  }
  steps.may({"probe.exit", actor::prober, "sees a terminal phase, and ends its workers", goDoProbe},
            [=](State& s) {
              require(setsFlags && s.kubelet.probing && s.manager.cache.status.terminal() &&
                      s.node.runtime.anyRunning());
              // Only a report that is still to come can show it.
              require(s.kubelet.worker.round.in(Round::idle, Round::taken));
              probeManager::removePod(s);
            });
}

}  // namespace podproof::model
