// prober/prober_manager.go: which workers exist, and what their results mean for a status.
#include "model/kubelet/prober.hpp"

namespace podproof::model {
namespace {

Bool noResult(const Sym<Probed>& probed) { return probed.in(Probed::noWorker, Probed::awaited); }

/// isContainerStarted, for a running container.
Bool isContainerStarted(const Config& m, std::size_t i, const Generation& input) {
  const Sym<Probed>& probed = input.views[i].startup;
  // With no worker it is taken to have no probe, though a restarted kubelet has none at first.
  const Bool unprobed = m.has(Switch::flagsFollowInstance) ? m.pod.containers[i].startup.empty()
                                                           : probed == Probed::noWorker;
  return probed == Probed::passed || unprobed || (noResult(probed) && carriedStarted(m, i, input));
}

/// With setReadyStateOnKubeletRestart.
Bool isReady(const Config& m, std::size_t i, const Generation& input) {
  const Sym<Probed>& probed = input.views[i].readiness;
  if (m.pod.containers[i].readiness.empty()) return true;
  const Bool carriesOver =
      m.has(Switch::keepReadyOnRestart) && input.runtime.containers[i].predatesKubelet;
  const Bool isShown =
      input.pod.status.containers[i].instance == input.runtime.containers[i].instance;
  const Bool presumed =
      m.has(Switch::flagsFollowInstance)
          ? input.sameInstance(i) && input.previous.containers[i].ready
          : pick(carriesOver,
                 input.pod.ready && implies(m.has(Switch::readyFollowsInstance), isShown),
                 probed == Probed::noWorker);
  return probed == Probed::passed || (noResult(probed) && presumed);
}

}  // namespace

bool hasProbes(const ContainerShape& shape) {
  return !shape.startup.empty() || !shape.readiness.empty() || !shape.liveness.empty();
}

ContainerProbes probesFor(const State& s, std::size_t i, const Record& record) {
  ContainerProbes probes;
  when(record.running() && record.instance == cachedEntry(s, i).instance,
       [&] { probes = s.kubelet.containers[i].probes; });
  return probes;
}

ContainerView viewOf(const Config& m, const State& s, std::size_t i, const Record& record) {
  const auto view = [&](const std::vector<Answer>& declared, const Probe& probe) {
    Sym<Probed> probed = Probed::noWorker;
    when(!declared.empty() && s.kubelet.probing && !s.kubelet.containers[i].probesEnded &&
             record.running(),
         [&] {
           probed =
               pick(probe.result == Result::passed, Probed::passed,
                    pick(probe.result == Result::failed, Probed::failed,
                         pick(probe.result == Result::seeded, Probed::seeded, Probed::awaited)));
         });
    return probed;
  };
  const ContainerShape& shape = m.pod.containers[i];
  const ContainerProbes probes = probesFor(s, i, record);
  return {view(shape.readiness, probes.readiness), view(shape.startup, probes.startup),
          s.kubelet.containers[i].startBlocked};
}

void forgetOldResults(const Status& before, State& s) {
  for (std::size_t i = 0; i < s.kubelet.containers.size(); ++i) {
    const ContainerStatus& old = before.containers[i];
    when(cachedEntry(s, i).state != old.state || cachedEntry(s, i).instance != old.instance,
         [&] { ir::clear(s.kubelet.containers[i].probes); });
  }
}

void probeManager::addPod(const Config& m, State& s) {
  // It looks at the app containers first, and gave up at the first worker that existed.
  Bool gaveUp = false;
  for (const Role role : {Role::app, Role::sidecar}) {
    for (const std::size_t i : m.inRole(role)) {
      if (!hasProbes(m.pod.containers[i])) continue;
      Bool& ended = s.kubelet.containers[i].probesEnded;
      gaveUp = gaveUp || (s.kubelet.probing && !ended);
      ended = ended && gaveUp && !m.has(Switch::endedProbesRenewed);
    }
  }
  s.kubelet.probing = true;
}

void probeManager::removePod(State& s) {
  s.kubelet.probing = false;
  for (ContainerMemory& container : s.kubelet.containers) ir::clear(container.probes);
}

void probeManager::updatePodStatus(const Config& m, std::size_t i, const Generation& input,
                                   ContainerStatus& entry) {
  if (m.role(i) == Role::ephemeral) return;
  entry.started = entry.running() && isContainerStarted(m, i, input);
  if (m.role(i) == Role::init) {
    entry.ready = entry.ready || isZero(entry.exit);
  } else {
    when(entry.started, [&] { entry.ready = isReady(m, i, input); });
  }
}

}  // namespace podproof::model
