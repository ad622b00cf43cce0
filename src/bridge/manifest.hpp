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
  /// Sentences for its owner, from cautions.hpp.
  std::vector<std::string> cutHooks;
  std::string fateOfLostExit;
};

struct Manifest {
  std::vector<Workload> workloads;
  /// What was skipped, or is read otherwise than it was written.
  std::vector<std::string> notes;
  std::set<std::string> skippedKinds;

  /// Those of one file. In a folder, other YAML and other kinds are to be expected.
  void add(const std::vector<kube::Value>& documents, const model::Cluster& cluster,
           bool isInFolder);
};

/// One Pod with the states of its containers, in the order of the shape.
struct PodWithStates {
  model::PodShape pod;
  std::vector<model::ContainerStatus> containers;
};

PodWithStates readPodWithStates(const std::string& path);

}  // namespace podproof::bridge
