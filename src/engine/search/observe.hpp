#pragma once

#include "engine/ir/limits.hpp"
#include "engine/ir/system.hpp"

namespace podproof::search {

struct Observed {
  /// Distinct and sorted.
  std::vector<ir::Valuation> rows;
  std::size_t states = 0;
  /// If not `none`, the rows are incomplete.
  ir::Cutoff cutoff = ir::Cutoff::none;
};

/// Explores `system`, and projects every state onto its goals. They are all of the kind `observed`,
/// with equally many values.
Observed observe(const ir::System& system, const ir::Limits& limits);

}  // namespace podproof::search
