// What is promised, and believed, of the features that only some pods use.
#include <algorithm>

#include "model/properties/properties.hpp"

namespace podproof::model {
namespace {

template <class Test>
bool anyShape(const Config& m, Test test) {
  return std::ranges::any_of(m.pod.containers, test);
}
template <Fault Wanted>
bool names(const Config& m) {
  return m.bounds.faults.contains(Wanted);
}
template <Role Wanted>
bool hasRole(const Config& m) {
  return anyShape(m, [](auto& shape) { return shape.role == Wanted; });
}
bool hasPostStart(const Config& m) { return anyShape(m, &ContainerShape::postStart); }
bool hasPreStop(const Config& m) { return anyShape(m, &ContainerShape::preStop); }
bool hasRestartAll(const Config& m) {
  return anyShape(m, [](auto& shape) { return !shape.restartAllOn.empty(); });
}
bool hasOwnPolicy(const Config& m) {
  return anyShape(m, [&](auto& shape) {
    return shape.policy.value_or(m.pod.policy) != m.pod.policy ||
           (shape.role != Role::sidecar && !shape.restartOn.empty()) || !shape.restartAllOn.empty();
  });
}
bool hasGeneration(const Config& m) { return m.pod.observedGeneration; }

/// The step is the container's answer to being told to stop.
Bool obeysSignal(const Config& m, const Transition& t, std::size_t i) {
  if (t.step.actor != actor::container || t.step.fault) return false;
  return isSignalled(m, t.before, i) && runs(t.before, i) && !runs(t.after, i);
}

Bool showsNewest(const State& s, std::size_t i) {
  return shown(s, i).instance == s.node.containers[i].instance;
}

Bool ownPolicyRestarts(const Config& m, const State& s) {
  const Bool initializing = anyOf(m.inits(), [&](std::size_t i) { return runs(s, i); });
  return implies(
      isWanted(s) && !initializing, allOf(m.all(), [&](std::size_t i) {
        const Record& record = s.node.runtime.containers[i];
        const bool ordinary = m.role(i) == Role::app || m.role(i) == Role::init;
        const Bool done = m.role(i) == Role::init && isZero(record.exit);
        return !(ordinary && record.exited() && !done && restartsAfter(m, i, record.exit));
      }));
}

Bool ownPolicyNotRestarted(const Config& m, const Transition& t) {
  return allOf(m.apps(), [&](std::size_t i) {
    const Record& old = t.before.node.runtime.containers[i];
    const ContainerSpec& spec = t.before.kubelet.worker.pod.spec.containers[i];
    // The exit can be that of a run which the worker has itself ended, to start another.
    const Bool replaced = old.image != spec.image || t.before.node.sizes[i].actuated != spec.size ||
                          (m.policy(i) != Policy::Never && isZero(old.exit));
    const Bool asked = m.canRestartAll() || replaced || old.exit == Exit::startError ||
                       t.before.node.containers[i].runLost;
    const Bool created =
        t.before.node.containers[i].instance != t.after.node.containers[i].instance;
    return implies(created && old.exited() && !asked, restartsAfter(m, i, old.exit));
  });
}

Bool ephemeralRunsOnce(const Config& m, const Transition& t) {
  return allOf(m.inRole(Role::ephemeral), [&](std::size_t i) {
    return implies(begins(t, i), !shown(t.before, i).running() && !shown(t.before, i).stopped());
  });
}

Bool ephemeralEndsTerminated(const Config& m, const State& s) {
  return allOf(m.inRole(Role::ephemeral), [&](std::size_t i) {
    const Bool ended = s.node.containers[i].instance != 0 && !runs(s, i);
    return implies(isWanted(s) && ended, shown(s, i).terminated());
  });
}

Bool restartAllSparesPod(const Config& m, const State& s) {
  const Status& status = s.api.status;
  return implies(status.phase == Phase::Failed && status.reason == Reason::none &&
                     !status.disruptionTarget && !s.api.deleted(),
                 allOf(m.all(), [&](std::size_t i) {
                   return m.role(i) == Role::sidecar ||
                          !restartsAllAfter(m, i, status.containers[i].exit);
                 }));
}

Bool imageChangeApplied(const Config& m, const State& s) {
  return implies(
      isWanted(s), allOf(m.all(), [&](std::size_t i) {
        const std::vector<Answer>& startup = m.pod.containers[i].startup;
        const bool starts = startup.empty() || std::ranges::count(startup, Answer::ok) > 0;
        return implies(m.serves(i) && starts && runs(s, i),
                       s.node.runtime.containers[i].image == s.api.spec.containers[i].image);
      }));
}

Bool isResizing(const Status& status) {
  return status.resize.pending != ResizePending::none ||
         status.resize.progress != ResizeProgress::none;
}

Bool isResized(const Config& m, const State& s) {
  return allOf(m.all(), [&](std::size_t i) {
    return implies(runs(s, i), s.node.sizes[i].actuated == s.api.spec.containers[i].size);
  });
}

Bool resizeConverges(const Config& m, const State& s) {
  const ResizeConditions& conditions = s.api.status.resize;
  const Bool explained = conditions.pending != ResizePending::none ||
                         conditions.progress == ResizeProgress::Error ||
                         s.kubelet.resize.progress == ResizeProgress::Error;
  return implies(isWanted(s), explained || (isResized(m, s) && !isResizing(s.api.status)));
}

Bool resizeStaysDone(const Config&, const Transition& t) {
  const Status& before = t.before.api.status;
  const Status& after = t.after.api.status;
  const Bool looksDone = before.observedGeneration == t.before.api.spec.generation &&
                         before.observedGeneration != 0 && !isResizing(before);
  return implies(stays(t) && looksDone, !isResizing(after));
}

Bool generationTruthful(const Config&, const Transition& t) {
  const Count& observed = t.after.api.status.observedGeneration;
  return implies(stays(t), !(t.after.api.spec.generation < observed) &&
                               !(observed < t.before.api.status.observedGeneration));
}

Bool observedMeansApplied(const Config& m, const State& s) {
  const Bool current = s.api.status.observedGeneration == s.api.spec.generation;
  return implies(m.tracksGeneration() && isWanted(s) && current && s.api.status.isReady(),
                 allOf(m.apps(), [&](std::size_t i) {
                   return implies(runs(s, i), s.node.runtime.containers[i].image ==
                                                  s.api.spec.containers[i].image);
                 }));
}

std::vector<Property> hookProperties() {
  using enum Standing;
  return {
      {.name = "sandbox-shown-during-start",
       .standing = guarantee,
       .meaning = "While a start is held up, PodReadyToStartContainers comes to be True.",
       .recurs =
           [](const Config& m, const State& s) {
             return implies(m.has(Switch::sandboxCondition) && hookHangs(s) && s.api.present() &&
                                s.node.runtime.sandboxReady,
                            s.api.status.sandboxReady == Condition::True);
           },
       .concerns = hasPostStart},
      {.name = "post-start-precedes-ready",
       .standing = assumption,
       .meaning = "A container is shown ready only after its postStart hook has passed.",
       .always =
           [](const Config& m, const State& s) {
             return allOf(m.all(), [&](std::size_t i) {
               return implies(m.serves(i) && shown(s, i).ready && showsNewest(s, i),
                              s.node.containers[i].postStart == Hooked::passed);
             });
           },
       .concerns = hasPostStart},
      {.name = "failed-hook-fails-pod",
       .standing = assumption,
       .meaning = "A pod is not Succeeded if the postStart hook of a container's last run failed.",
       .always =
           [](const Config& m, const State& s) {
             return implies(s.api.status.phase == Phase::Succeeded,
                            allOf(m.apps(), [&](std::size_t i) {
                              return s.node.containers[i].postStart != Hooked::failed;
                            }));
           },
       .concerns = hasPostStart},
      {.name = "pre-stop-completes",
       .standing = assumption,
       .meaning = "A container is told to stop only after its preStop hook has returned.",
       .everyStep =
           [](const Config& m, const Transition& t) {
             return allOf(m.all(), [&](std::size_t i) {
               return implies(m.pod.containers[i].preStop && obeysSignal(m, t, i),
                              t.before.kubelet.containers[i].preStop == PreStop::ended);
             });
           },
       .concerns = hasPreStop},
      {.name = "sidecars-stop-last",
       .standing = assumption,
       .meaning = "In a pod that ends, no sidecar is told to stop while an app container runs.",
       .everyStep =
           [](const Config& m, const Transition& t) {
             const Bool appRuns = anyOf(m.apps(), [&](std::size_t i) { return runs(t.before, i); });
             return implies(appRuns && t.before.kubelet.worker.round == Round::stopping,
                            allOf(m.inRole(Role::sidecar),
                                  [&](std::size_t i) { return !obeysSignal(m, t, i); }));
           },
       .concerns =
           [](const Config& m) {
             return hasRole<Role::sidecar>(m) && (hasPreStop(m) || names<Fault::graceExpiry>(m));
           }},
  };
}

std::vector<Property> restartProperties() {
  using enum Standing;
  return {
      {.name = "own-policy-restarts",
       .standing = guarantee,
       .meaning = "A container whose own policy or rules ask for another run gets one, unless the "
                  "pod ends.",
       .recurs = ownPolicyRestarts,
       .concerns = hasOwnPolicy},
      {.name = "own-policy-stops",
       .standing = guarantee,
       .meaning = "An app container gets no new run after a recorded exit that its own policy and "
                  "rules make final, unless its spec has changed.",
       .everyStep = ownPolicyNotRestarted,
       .concerns = hasOwnPolicy},
      {.name = "restart-all-ends",
       .standing = guarantee,
       .meaning = "AllContainersRestarting does not stay True while the node is on.",
       .recurs =
           [](const Config&, const State& s) {
             return implies(s.node.power != Power::off && !hookHangs(s),
                            s.api.status.allRestarting != Condition::True);
           },
       .concerns = hasRestartAll},
      {.name = "restart-all-spares-pod",
       .standing = assumption,
       .meaning = "A pod does not fail by itself while it shows an exit that restarts all "
                  "containers.",
       .always = restartAllSparesPod,
       .concerns = hasRestartAll},
      {.name = "restart-all-keeps-last-state",
       .standing = guarantee,
       .meaning = "A container that RestartAllContainers has removed keeps a lastState.",
       .everyStep =
           [](const Config& m, const Transition& t) {
             return eachEntry(m, t, [](const ContainerStatus& a, const ContainerStatus& b) {
               return implies(
                   a.state == Shown::restarting && b.running() && b.restarts == a.restarts,
                   b.last != Exit::none);
             });
           },
       .concerns = hasRestartAll},
      {.name = "ephemeral-runs-once",
       .standing = guarantee,
       .meaning = "An ephemeral container that is shown to have run is not started again.",
       .everyStep = ephemeralRunsOnce,
       .concerns = hasRole<Role::ephemeral>},
      {.name = "ephemeral-ends-terminated",
       .standing = assumption,
       .meaning = "An ephemeral container that is over comes to be shown terminated.",
       .recurs = ephemeralEndsTerminated,
       .concerns = hasRole<Role::ephemeral>},
      {.name = "oom-kill-reported",
       .standing = assumption,
       .meaning = "In a pod that has ended, a container whose last run was killed for lack of "
                  "memory has the reason OOMKilled.",
       .always =
           [](const Config& m, const State& s) {
             return implies(s.api.status.terminal(), allOf(m.all(), [&](std::size_t i) {
                              return implies(s.node.containers[i].oomKilled,
                                             shown(s, i).code() == Exit::oomKilled);
                            }));
           },
       .concerns = names<Fault::oomKill>},
  };
}

std::vector<Property> requestProperties() {
  using enum Standing;
  return {
      {.name = "image-change-applied",
       .standing = guarantee,
       .meaning = "An app container or sidecar does not go on running an image that the spec no "
                  "longer has.",
       .recurs = imageChangeApplied,
       .concerns = names<Fault::imageChange>},
      {.name = "resize-converges",
       .standing = guarantee,
       .meaning = "A resize is carried out and its conditions go, or a condition says why not.",
       .recurs = resizeConverges,
       .concerns = names<Fault::resize>},
      {.name = "resize-stays-done",
       .standing = assumption,
       .meaning = "A status of the newest generation with no resize condition is not followed by "
                  "one with such a condition.",
       .everyStep = resizeStaysDone,
       .concerns = [](const Config& m) { return names<Fault::resize>(m) && hasGeneration(m); }},
      {.name = "generation-truthful",
       .standing = guarantee,
       .meaning = "observedGeneration never falls, and is never ahead of the generation.",
       .everyStep = generationTruthful,
       .concerns = hasGeneration},
      {.name = "generation-converges",
       .standing = assumption,
       .meaning = "While its node is on, a pod's observedGeneration catches up.",
       .recurs =
           [](const Config&, const State& s) {
             return implies(s.api.bound() && s.node.power != Power::off && !hookHangs(s),
                            s.api.status.observedGeneration == s.api.spec.generation);
           },
       .concerns = hasGeneration},
      {.name = "observed-means-applied",
       .standing = assumption,
       .meaning = "A Ready pod whose observedGeneration is the newest runs the images of its spec.",
       .always = observedMeansApplied,
       .concerns =
           [](const Config& m) { return names<Fault::imageChange>(m) && hasGeneration(m); }},
      {.name = "disruption-kept",
       .standing = guarantee,
       .meaning = "No write of the kubelet removes DisruptionTarget.",
       .everyStep =
           [](const Config&, const Transition& t) {
             return implies(stays(t) && t.before.api.status.disruptionTarget,
                            t.after.api.status.disruptionTarget);
           },
       .concerns = names<Fault::evictionApi>},
      {.name = "disrupted-pod-fails",
       .standing = assumption,
       .meaning = "A pod that has DisruptionTarget does not become Succeeded.",
       .everyStep =
           [](const Config&, const Transition& t) {
             const Status& before = t.before.api.status;
             return implies(before.disruptionTarget && !before.terminal(),
                            t.after.api.status.phase != Phase::Succeeded);
           },
       .concerns = names<Fault::evictionApi>},
      {.name = "gated-pod-waits",
       .standing = guarantee,
       .meaning = "A pod that is not scheduled, as one with a scheduling gate, is not started and "
                  "gets no status from a kubelet.",
       .always =
           [](const Config&, const State& s) {
             return s.api.bound() || (!s.node.runtime.anyRecord() && !s.api.status.hasStartTime);
           },
       .concerns = [](const Config& m) { return m.pod.placement != Placement::bound; }},
  };
}

}  // namespace

std::vector<Property> featureProperties() {
  std::vector<Property> all;
  for (const auto& group : {hookProperties(), restartProperties(), requestProperties()})
    all.insert(all.end(), group.begin(), group.end());
  return all;
}

}  // namespace podproof::model
