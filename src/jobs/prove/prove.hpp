// Proofs by induction, with no bound on steps, restarts or faults.
#pragma once

#include "jobs/check/check.hpp"
#include "results/prove.hpp"

namespace podproof::prove {

struct Request {
  model::Cluster cluster;
  /// Of safety properties and phase claims. Empty for all that have a proof.
  std::vector<std::string> names;
  /// Empty for the pods in proofs/.
  std::vector<model::PodShape> pods;
  bool certificates = false;
};

/// Every fault, without a budget.
model::Config unboundedConfig(const model::Cluster& cluster, const model::PodShape& pod);

/// Throws InputError for a name that cannot be proved by induction.
Proof prove(const Request& request, const ir::Limits& limits);

}  // namespace podproof::prove
