#include "model/faults.hpp"

namespace podproof::model {

const std::vector<FaultInfo>& faultTable() {
  using enum Fault;
  static const std::vector<FaultInfo> table = {
      {gracefulDelete, "delete",
       "A client deletes the pod gracefully, with or without a finalizer."},
      {forceDelete, "force-delete", "A client deletes the pod with a grace period of 0."},
      {recreate, "recreate", "The pod is removed and another takes its name, with a new UID."},
      {eviction, "eviction", "The kubelet evicts the pod."},
      {preemption, "preemption", "The kubelet kills the pod to admit a critical one."},
      {shutdown, "shutdown",
       "The node begins to shut down gracefully, and the kubelet stops the pod."},
      {deadline, "deadline", "The pod's activeDeadlineSeconds passes."},
      {rejection, "rejection",
       "The kubelet refuses to admit the pod, at first or after a restart."},
      {kubeletRestart, "kubelet-restart", "The kubelet restarts and forgets all it had in memory."},
      {reboot, "reboot", "The node reboots: the kubelet restarts and every container dies."},
      {lostRecords, "lost-records", "The runtime loses a container's records, or all the pod's."},
      {sandboxLoss, "sandbox-loss", "The pod's sandbox stops."},
      {failedStart, "failed-start", "A container's image, creation or start fails."},
      {apiOutage, "api-outage", "A request of the kubelet fails, or its reply is lost."},
      {heartbeatGap, "heartbeat-gap",
       "The node is silent for long enough to have its pods marked unready."},
      {nodeDeleted, "node-deleted", "The Node object is deleted, and its pods are collected."},
      {clockSkew, "clock-skew", "The node's clock is ahead of the control plane's."},
      {podsReader, "pods-reader", "Something reads the kubelet's /pods endpoint."},
  };
  return table;
}

std::string_view nameOf(Fault fault) { return faultTable()[static_cast<std::size_t>(fault)].name; }

}  // namespace podproof::model
