// A run is stuck only if it stays among the places where a `stuck` goal can hold. In the end it
// then stays in one strongly connected set of them, which is unfair if a fair action is enabled all
// over the set and always leads out of it.
#pragma once

#include "engine/reduce/control_graph.hpp"

namespace podproof::reduce {

/// Makes the `stuck` goals false at the places where no fair run stays. `graph` is that of
/// `system`.
ir::System withoutPassingPlaces(ir::System system, const ControlGraph& graph);

}  // namespace podproof::reduce
