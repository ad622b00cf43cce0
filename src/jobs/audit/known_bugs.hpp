#pragma once

#include <optional>
#include <string_view>

#include "jobs/audit/finding.hpp"
#include "model/releases/release.hpp"

namespace podproof::audit {

/// An upstream defect that a finding may be. It only annotates a finding and never causes one.
struct KnownBug {
  /// Where the model has a switch for the fix, that gives the pull request and the releases.
  std::optional<model::Switch> fix;
  /// Otherwise the issue or pull request, and the first release with its fix, if known.
  int number = 0;
  std::string_view fixedIn;
};

inline KnownBug fixedBy(model::Switch fix) { return {.fix = fix}; }
inline KnownBug reportedAs(int number, std::string_view fixedIn = {}) {
  return {.number = number, .fixedIn = fixedIn};
}

/// Empty if there is no bug, or if the cluster has reached `fixedIn`.
std::optional<Upstream> cite(const KnownBug& bug, const std::optional<model::Cluster>& cluster);

}  // namespace podproof::audit
