#include "model/kubelet/kubelet_pods_cleanups.hpp"

#include "model/api/server.hpp"
#include "model/kubelet/kubelet_pods.hpp"
#include "model/kubelet/kuberuntime.hpp"
#include "model/kubelet/pod_workers.hpp"
#include "model/kubelet/status_manager_steps.hpp"

namespace podproof::model {
namespace {

constexpr const char* goHandlePodCleanups = "pkg/kubelet/kubelet_pods.go:HandlePodCleanups";

}  // namespace

Bool isOrphaned(const Config& m, const State& s) {
  const Informer& informer = s.kubelet.informer;
  if (m.has(Switch::workerStages))
    return s.kubelet.worker.stage == Stage::none && informer.known == Known::removed;
  const Status status = kubeletsStatus(s);
  return informer.known == Known::removed ||
         (informer.known == Known::present &&
          (status.terminal() || (informer.pod.deleted && quiet(m, status))));
}

void addHousekeepingSteps(const Config& m, Steps& steps) {
  steps.must(
      {"housekeeping.sweep", actor::kubelet, "finds that the pod has no worker and nothing running",
       "pkg/kubelet/pod_workers.go:SyncKnownPods"},
      [&m](State& s) {
        require(m.has(Switch::workerStages) && s.kubelet.informer.known == Known::present);
        require(s.kubelet.worker.stage == Stage::none && !s.node.runtime.anyRunning());
        s.kubelet.sweptUp = true;
      });

  steps.must(
      {"housekeeping.remove-status", actor::kubelet, "drops the cached status of the removed pod",
       "pkg/kubelet/kubelet_pods.go:removeOrphanedPodStatuses"},
      [&m](State& s) {
        require(s.kubelet.informer.known == Known::removed);
        if (m.has(Switch::statusKeptUntilFinished) && m.has(Switch::workerStages))
          require(s.kubelet.worker.stage.in(Stage::none, Stage::finished));
        callManager(m, s, Call(CallKind::removeOrphans, m.pod.containers.size()));
      });

  if (m.pod.isStatic) {
    steps.must({"housekeeping.remove-mirror", actor::kubelet, "deletes the mirror pod",
                goHandlePodCleanups},
               [](State& s) {
                 require(s.kubelet.informer.known == Known::removed && s.api.present());
                 deletePod(s, true);
               });
  }

  if (m.has(Switch::deleteWaitsForVolumes) && !m.has(Switch::terminalBeforeDelete)) {
    steps.must(
        {"housekeeping.remove-volumes", actor::kubelet, "removes the pod's volumes and cgroup",
         m.has(Switch::workerStages) ? "pkg/kubelet/kubelet.go:SyncTerminatedPod"
                                     : "pkg/kubelet/kubelet_pods.go:cleanupOrphanedPodCgroups"},
        [&m](State& s) {
          const Bool over = m.has(Switch::workerStages) ? !couldHaveRunningContainers(m, s)
                                                        : quiet(m, kubeletsStatus(s));
          require(s.kubelet.informer.pod.deleted && over && !s.node.runtime.anyRunning());
          s.node.volumesRemoved = true;
        });
  }
}

void addOrphanedSandboxStep(const Config& m, Steps& steps) {
  steps.may({"housekeeping.stop-sandbox", actor::kubelet, "stops the sandbox beside the worker",
             goHandlePodCleanups},
            [&m](State& s) {
              // At other times the worker's next round would do the same.
              require(!m.has(Switch::workerStages) && isActing(s) && isOrphaned(m, s));
              require(s.node.runtime.sandboxReady && !s.node.runtime.anyRunning());
              s.node.runtime.sandboxReady = false;
            });
}

}  // namespace podproof::model
