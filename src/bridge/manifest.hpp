// Kubernetes manifests, as the pod shapes that the model takes.
#pragma once

#include <set>

#include "kube/document.hpp"
#include "model/api/status.hpp"

namespace podproof::bridge {

struct Workload {
  /// "Deployment/web".
  std::string name;
  model::PodShape pod;
  bool hasDeadline = false;
  /// The fields of its spec that the model does not read.
  std::vector<std::string> ignored;
  /// The faults beyond the common ones that its spec provides for.
  std::set<model::Fault> features;
};

struct Manifest {
  std::vector<Workload> workloads;
  /// What was skipped, or is read otherwise than it was written.
  std::vector<std::string> notes;
};

/// Throws InputError if there is no workload among the documents of `path`.
Manifest readManifest(const std::string& path, const std::vector<kube::Value>& documents,
                      const model::Cluster& cluster);

/// One Pod with the states of its containers, in the order of the shape.
struct PodWithStates {
  model::PodShape pod;
  std::vector<model::ContainerStatus> containers;
};

PodWithStates readPodWithStates(const std::string& path);

}  // namespace podproof::bridge
