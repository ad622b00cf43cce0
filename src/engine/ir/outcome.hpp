#pragma once

#include "engine/ir/limits.hpp"
#include "engine/ir/system.hpp"

namespace podproof::ir {

/// What an engine established.
struct Outcome {
  struct Finding {
    /// A shortest path to the goal.
    std::optional<Path> path;
    /// No path reaches the goal, however long.
    bool unreachable = false;
    /// No path of at most this many steps does.
    std::optional<std::size_t> clearTo;
  };

  /// One for each goal.
  std::vector<Finding> findings;
  Cutoff cutoff = Cutoff::none;
  std::size_t states = 0;
  std::size_t transitions = 0;
  std::size_t depth = 0;
  /// For each action, whether it was ever enabled. Empty unless all states were seen.
  std::vector<bool> fired;
};

}  // namespace podproof::ir
