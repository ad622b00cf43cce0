#pragma once

#include "ir/limits.hpp"
#include "ir/system.hpp"

namespace podproof::search {

/// Values to note in each reachable state where a condition holds.
struct Observation {
  ir::NodeId condition = ir::never;
  /// Equally many in all observations of one call.
  std::vector<ir::NodeId> values;
};

struct Observed {
  /// Distinct and sorted.
  std::vector<ir::Valuation> rows;
  std::size_t states = 0;
  /// If not `none`, the rows are incomplete.
  ir::Cutoff cutoff = ir::Cutoff::none;
};

/// Explores `system`, without its goals, and projects every state onto the observations.
Observed observe(ir::System system, const std::vector<Observation>& observations,
                 const ir::Limits& limits);

}  // namespace podproof::search
