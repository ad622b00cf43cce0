#pragma once

#include "engine/ir/system.hpp"

namespace podproof::reduce {

struct Pace {
  /// Where this holds, the action goes first whenever it would change the state.
  ir::NodeId eager = ir::never;
  /// It does not wait for the eager ones.
  bool free = false;
};

/// A schedule that loses runs. It only strengthens guards, so each run that is left is one of the
/// original; a lasso need not be a fair one there.
ir::System hurrying(ir::System system, const std::vector<Pace>& paces);

}  // namespace podproof::reduce
