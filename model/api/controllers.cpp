#include "model/api/controllers.hpp"

#include "model/api/server.hpp"

namespace podproof::model {
namespace {

constexpr const char* goIsPodAvailable = "pkg/api/v1/pod/util.go:IsPodAvailable";
constexpr const char* goMarkPodsNotReady =
    "pkg/controller/util/node/controller_utils.go:MarkPodsNotReady";
constexpr const char* goGCOrphaned = "pkg/controller/podgc/gc_controller.go:gcOrphaned";
constexpr const char* goMarkFailedAndDelete =
    "pkg/controller/podgc/gc_controller.go:markFailedAndDeletePodWithCondition";

Bool countable(const Config& m, const State& s) {
  const Api& api = s.api;
  const Bool ignored = m.pod.owner == Owner::ReplicaSet ? api.deleted() || api.status.terminal()
                                                        : api.deleted() && api.status.terminal();
  return api.present() && api.status.isReady() && !ignored;
}

void addCountingSteps(const Config& m, Steps& steps) {
  const bool daemonSet = m.pod.owner == Owner::DaemonSet;

  steps.must({"clock.min-ready", actor::controller, "sees minReadySeconds pass", goIsPodAvailable},
             [&m](State& s) {
               require(countable(m, s) && s.controller.age != ReadyAge::old);
               s.controller.age = ReadyAge::old;
             });

  steps.fault(
      Fault::clockSkew,
      {"clock.skewed", actor::controller,
       "sees minReadySeconds pass, but the node's clock is ahead and Ready still looks recent",
       goIsPodAvailable},
      [&m](State& s) {
        require(countable(m, s) && s.controller.age == ReadyAge::young);
        s.controller.age = ReadyAge::looksYoung;
      });

  steps.must({"controller.recheck", actor::controller, "reaches its delayed recheck",
              daemonSet ? "pkg/controller/daemon/daemon_controller.go:enqueueDaemonSetAfter"
                        : "pkg/controller/replicaset/replica_set.go:enqueueRSAfter"},
             [](State& s) {
               require(s.controller.recheckDue && s.controller.age != ReadyAge::young);
               s.controller.recheckDue = false;
               s.controller.queued = true;
             });

  steps.must({"controller.count", actor::controller, "counts the available pods",
              daemonSet ? "pkg/controller/daemon/daemon_controller.go:updateDaemonSetStatus"
                        : "pkg/controller/replicaset/replica_set.go:syncReplicaSet"},
             [&m](State& s) {
               Controller& controller = s.controller;
               require(controller.queued);
               controller.queued = false;
               controller.countsAvailable = countable(m, s) && controller.age == ReadyAge::old;
               const bool rechecks =
                   m.pod.owner == Owner::ReplicaSet || m.has(Switch::daemonSetSkewRecheck);
               when(rechecks && countable(m, s) && !controller.countsAvailable,
                    [&] { controller.recheckDue = true; });
             });
}

}  // namespace

void notifyController(const Config& m, const State& before, State& s) {
  if (m.pod.owner == Owner::none) return;
  when(countable(m, s) != countable(m, before), [&] {
    s.controller.queued = true;
    s.controller.age = ReadyAge::young;
    s.controller.recheckDue = countable(m, s);
  });
}

void addControllerSteps(const Config& m, Steps& steps) {
  // It sets nothing else, and never sets Ready back.
  steps.fault(Fault::heartbeatGap,
              {"node-controller.mark-unready", actor::nodeController,
               "misses the node's heartbeat, and sets Ready to False", goMarkPodsNotReady},
              [](State& s) {
                require(s.api.present() && s.api.status.isReady());
                s.api.status.ready = Condition::False;
              });

  // Upstream acts only on a node that goes silent while Ready, and one that shuts down is not.
  steps.must({"node-controller.mark-stopped", actor::nodeController,
              "finds the node gone for good, and sets Ready to False", goMarkPodsNotReady},
             [&m](State& s) {
               require(m.has(Switch::shutdownMarksUnready) && m.allows(Fault::shutdown) &&
                       s.node.power == Power::off && s.api.status.isReady());
               s.api.status.ready = Condition::False;
             });

  steps.fault(
      Fault::nodeDeleted,
      {"pod-gc.orphan", actor::podCollector, "finds that the pod's node is deleted", goGCOrphaned},
      [&m](State& s) {
        require(s.api.present() && s.api.bound() && !s.api.collected);
        s.api.collected = true;
        // It leaves the container states and Ready as they are.
        when(m.has(Switch::podGCMarksFailed) && !s.api.status.terminal(), [&] {
          s.api.status.phase = Phase::Failed;
          s.api.status.observedGeneration = s.api.spec.generation;
          if (m.has(Switch::apiDisruptionTarget)) s.api.status.disruptionTarget = true;
        });
      });

  steps.must({"pod-gc.delete", actor::podCollector, "deletes the pod with grace period 0",
              m.has(Switch::podGCMarksFailed) ? goMarkFailedAndDelete : goGCOrphaned},
             [](State& s) {
               require(s.api.collected && s.api.present());
               s.api.collected = false;
               deletePod(s, true);
             });

  if (m.pod.owner != Owner::none) addCountingSteps(m, steps);
}

}  // namespace podproof::model
