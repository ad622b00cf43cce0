#include "model/releases/former_names.hpp"

namespace podproof::model {
namespace {

struct FormerName {
  std::string_view newest;
  /// The first minor release in which `former` no longer applies.
  int until;
  std::string_view former;
};

// clang-format off
constexpr FormerName formerNames[] = {
  // Renamed or moved.
  {"pkg/kubelet/kubelet.go:SyncPod", 27,
   "pkg/kubelet/kubelet.go:syncPod"},
  {"pkg/kubelet/kubelet.go:SyncTerminatingPod", 27,
   "pkg/kubelet/kubelet.go:syncTerminatingPod"},
  {"pkg/kubelet/kubelet.go:SyncTerminatedPod", 27,
   "pkg/kubelet/kubelet.go:syncTerminatedPod"},
  {"pkg/kubelet/pod_workers.go:podWorkerLoop", 27,
   "pkg/kubelet/pod_workers.go:managePodLoop"},
  {"pkg/kubelet/pleg/generic.go:Relist", 26,
   "pkg/kubelet/pleg/generic.go:relist"},
  {"pkg/kubelet/nodeshutdown/nodeshutdown_manager.go:killPods", 32,
   "pkg/kubelet/nodeshutdown/nodeshutdown_manager_linux.go:processShutdownEvent"},
  {"staging/src/k8s.io/apiserver/pkg/registry/generic/registry/store.go:Create", 6,
   "pkg/registry/generic/registry/store.go:Create"},
  {"staging/src/k8s.io/apiserver/pkg/registry/generic/registry/store.go:Update", 6,
   "pkg/registry/generic/registry/store.go:Update"},
  {"staging/src/k8s.io/apiserver/pkg/registry/generic/registry/store.go:Delete", 6,
   "pkg/registry/generic/registry/store.go:Delete"},
  {"pkg/api/v1/pod/util.go:IsPodAvailable", 6,
   "pkg/api/resource_helpers.go:IsPodAvailable"},
  {"pkg/api/v1/pod/util.go:IsPodAvailable", 7,
   "pkg/api/v1/resource_helpers.go:IsPodAvailable"},
  {"pkg/controller/util/node/controller_utils.go:MarkPodsNotReady", 8,
   "pkg/controller/node/controller_utils.go:markAllPodsNotReady"},
  {"pkg/controller/util/node/controller_utils.go:MarkPodsNotReady", 10,
   "pkg/controller/node/util/controller_utils.go:MarkAllPodsNotReady"},
  {"pkg/controller/util/node/controller_utils.go:MarkPodsNotReady", 17,
   "pkg/controller/util/node/controller_utils.go:MarkAllPodsNotReady"},
  {"pkg/controller/daemon/daemon_controller.go:updateDaemonSetStatus", 8,
   "pkg/controller/daemon/daemoncontroller.go:updateDaemonSetStatus"},
  {"pkg/controller/daemon/daemon_controller.go:enqueueDaemonSetAfter", 8,
   "pkg/controller/daemon/daemoncontroller.go:enqueueDaemonSetAfter"},
  {"pkg/controller/replicaset/replica_set.go:enqueueRSAfter", 17,
   "pkg/controller/replicaset/replica_set.go:enqueueReplicaSetAfter"},

  // Until the CRI became the default, the kubelet spoke to Docker itself.
  {"pkg/kubelet/kuberuntime/kuberuntime_manager.go:SyncPod", 6,
   "pkg/kubelet/dockertools/docker_manager.go:SyncPod"},
  {"pkg/kubelet/kuberuntime/kuberuntime_manager.go:killPodWithSyncResult", 6,
   "pkg/kubelet/dockertools/docker_manager.go:killPodWithSyncResult"},
  {"pkg/kubelet/kuberuntime/kuberuntime_manager.go:doBackOff", 6,
   "pkg/kubelet/dockertools/docker_manager.go:doBackOff"},
  {"pkg/kubelet/kuberuntime/kuberuntime_container.go:startContainer", 6,
   "pkg/kubelet/dockertools/docker_manager.go:tryContainerStart"},
  {"pkg/kubelet/kuberuntime/kuberuntime_gc.go:evictContainers", 6,
   "pkg/kubelet/dockertools/container_gc.go:GarbageCollect"},

  // The model has these features in every release, but upstream does not.
  {"pkg/kubelet/preemption/preemption.go:evictPodsToFreeRequests", 6, ""},
  {"pkg/controller/daemon/daemon_controller.go:enqueueDaemonSetAfter", 6, ""},
  {"pkg/kubelet/status/status_manager.go:SetContainerStartup", 16, ""},
};
// clang-format on

}  // namespace

std::string_view goFunctionIn(const Cluster& cluster, std::string_view newestName) {
  const Release& release =
      newestName.starts_with("pkg/kubelet/") ? cluster.kubelet() : cluster.controlPlane();
  if (!release.version()) return newestName;
  const FormerName* found = nullptr;
  for (const FormerName& row : formerNames) {
    if (row.newest != newestName || release.version()->minor >= row.until) continue;
    if (found == nullptr || row.until < found->until) found = &row;
  }
  return found != nullptr ? found->former : newestName;
}

}  // namespace podproof::model
