// Gives each new pod its model, its script and its plan.
#pragma once

#include "jobs/node/node.hpp"
#include "jobs/node/resident.hpp"
#include "jobs/node/wanderer.hpp"

namespace podproof::node {

constexpr const char* nodeAddress = "192.0.2.1";

class Admission {
 public:
  /// Throws InputError if the trace cannot be played.
  Admission(const Options& options, model::Cluster cluster);

  /// These throw InputError.
  Resident admit(const kube::Event& seen, std::string_view json, int& faultsLeft);
  static std::vector<Script> scriptsOf(const Machine& machine, const kube::Event& seen,
                                       std::string_view json);

  /// Sends the pod down a rare path, if the node has faults.
  void wander(Life& life, int& faultsLeft);

 private:
  std::shared_ptr<Machine> machineFor(const model::PodShape& shape);

  const Options& options_;
  model::Cluster cluster_;
  Wanderer wanderer_;
  std::shared_ptr<Machine> traceMachine_;
  Plan tracePlan_;
  /// One that no pod uses is kept for a while, since its workload may make more.
  std::map<std::string, std::shared_ptr<Machine>> machines_;
  std::uint32_t addresses_ = 0;
};

}  // namespace podproof::node
