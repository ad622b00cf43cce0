#include "model/kubelet/eviction.hpp"

#include "model/kubelet/pod_workers.hpp"

namespace podproof::model {

void addKillSteps(const Config& m, Steps& steps) {
  steps.fault(Fault::eviction,
              {"kubelet.evict", actor::kubelet, "evicts the pod",
               "pkg/kubelet/eviction/eviction_manager.go:synchronize"},
              [&m](State& s) { killPodNow(m, s, Reason::Evicted, true); });

  if (m.has(Switch::kubeletDisruptionTarget)) {
    steps.fault(Fault::eviction,
                {"kubelet.evict-over-limit", actor::kubelet,
                 "evicts the pod for passing its own storage limit",
                 "pkg/kubelet/eviction/eviction_manager.go:localStorageEviction"},
                [&m](State& s) { killPodNow(m, s, Reason::Evicted, false); });
  }

  if (m.has(Switch::workerStages) && !m.has(Switch::killKeepsNewerPod) && !m.pod.isStatic &&
      m.allows(Fault::gracefulDelete)) {
    steps.fault(Fault::eviction,
                {"kubelet.evict-late", actor::kubelet,
                 "evicts a pod that has stopped, by a list from before its deletion",
                 "pkg/kubelet/eviction/eviction_manager.go:synchronize"},
                [](State& s) {
                  const Worker& worker = s.kubelet.worker;
                  PodCopy listed = s.kubelet.informer.pod;
                  require(s.kubelet.informer.known == Known::present && listed.deleted &&
                          worker.stage == Stage::terminated && worker.round == Round::idle);
                  listed.deleted = false;
                  queueUpdate(s, listed);
                });
  }

  steps.fault(Fault::preemption,
              {"kubelet.preempt", actor::kubelet, "kills the pod to admit a critical one",
               "pkg/kubelet/preemption/preemption.go:evictPodsToFreeRequests"},
              [&m](State& s) { killPodNow(m, s, Reason::Preempting, true); });

  steps.fault(Fault::shutdown,
              {"node.shut-down", actor::node, "begins to shut down, so the kubelet kills the pod",
               "pkg/kubelet/nodeshutdown/nodeshutdown_manager.go:killPods"},
              [&m](State& s) {
                require(m.has(Switch::gracefulShutdown) && s.node.power == Power::on);
                s.node.power = Power::shuttingDown;
                killPodNow(m, s, Reason::Terminated, true);
              });

  steps.fault(Fault::deadline,
              {"node.pass-deadline", actor::node, "sees activeDeadlineSeconds pass",
               "pkg/kubelet/active_deadline.go:pastActiveDeadline"},
              [](State& s) {
                require(!s.node.pastDeadline && s.manager.cache.present &&
                        s.kubelet.worker.stage != Stage::finished);
                s.node.pastDeadline = true;
              });
}

}  // namespace podproof::model
