#pragma once

#include "engine/search/space.hpp"

namespace podproof::search {

struct FairCycle {
  /// The nearest state on such a cycle, or `noState`.
  StateId entry = noState;
  /// From `entry` back to it. Empty if nothing has to happen there.
  std::vector<std::uint32_t> actions;
  ir::Cutoff cutoff = ir::Cutoff::none;
};

/// Looks among the states that have been visited for a weakly fair cycle on which `condition`
/// always holds.
///
/// There is one exactly if some strongly connected component of the states with `condition` has,
/// for each fair action, an edge that takes it or a state where it changes nothing.
FairCycle findFairCycle(const Space& space, ir::NodeId condition);

}  // namespace podproof::search
