#pragma once

#include <optional>

#include "model/releases/cluster.hpp"
#include "results/audit.hpp"

namespace podproof::audit {

/// An upstream defect that a finding may be. It only annotates a finding and never causes one.
struct KnownBug {
  /// Where the model has a switch for the fix, that gives the pull request and the releases.
  std::optional<model::Switch> fix;
  /// Otherwise the issue or pull request.
  int number = 0;
};

inline KnownBug fixedBy(model::Switch fix) { return {.fix = fix}; }
inline KnownBug reportedAs(int number) { return {.number = number}; }

/// Empty if there is no bug, or if the cluster has its fix.
std::optional<Upstream> cite(const KnownBug& bug, const std::optional<model::Cluster>& cluster);

}  // namespace podproof::audit
