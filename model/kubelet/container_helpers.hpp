// container/helpers.go, and what it asks of pkg/api/v1/pod/util.go: whether a container runs again.
#pragma once

#include "model/api/status.hpp"

namespace podproof::model {

inline Bool restartsUnder(Policy policy, const Sym<Exit>& exit) {
  return policy == Policy::Always || (policy == Policy::OnFailure && !isZero(exit));
}

inline Bool restartsAllAfter(const Config& m, std::size_t container, const Sym<Exit>& exit) {
  return anyOf(m.restartAllOn(container), [&](Exit named) { return exit == named; });
}

/// ContainerShouldRestart: the container's policy or rules ask for another run after this exit.
inline Bool restartsAfter(const Config& m, std::size_t container, const Sym<Exit>& exit) {
  return restartsUnder(m.policy(container), exit) || restartsAllAfter(m, container, exit) ||
         anyOf(m.restartOn(container), [&](Exit named) { return exit == named; });
}

/// ShouldContainerBeRestarted.
inline Bool shouldContainerBeRestarted(const Config& m, std::size_t container, const Record& record,
                                       const Bool& deleted) {
  // It did not know sidecars, so their back-off was not shown in a Never pod. Nor does it know that
  // an ephemeral container runs once.
  const bool podsPolicy =
      m.role(container) == Role::ephemeral ||
      (m.role(container) == Role::sidecar && !m.has(Switch::containerRestartRules));
  const Bool restarts = podsPolicy ? restartsUnder(m.pod.policy, record.exit)
                                   : restartsAfter(m, container, record.exit);
  // With no record it is started under every policy: only the runtime remembers that it ran.
  const Bool wanted = pick(record.exited(), restarts, !record.running());
  return wanted && !(m.has(Switch::terminateNeverZero) && deleted);
}

/// ShouldAllContainersRestart.
inline Bool shouldAllContainersRestart(const Config& m, const Runtime& runtime,
                                       const Status& previous) {
  return m.canRestartAll() &&
         (previous.allRestarting == Condition::True || anyOf(m.all(), [&](std::size_t i) {
            return runtime.containers[i].exited() &&
                   (restartsAllAfter(m, i, runtime.containers[i].exit) ||
                    restartsAllAfter(m, i, previous.containers[i].exit));
          }));
}

/// With our fix: an app or ephemeral container that is reported as finished for good.
inline Bool staysFinished(const Config& m, std::size_t container, const ContainerStatus& entry) {
  const bool final = m.role(container) == Role::ephemeral ||
                     (m.role(container) == Role::app && !m.canRestartAll());
  return m.has(Switch::finishedStaysFinished) && final && entry.terminated() &&
         !restartsAfter(m, container, entry.exit);
}

}  // namespace podproof::model
