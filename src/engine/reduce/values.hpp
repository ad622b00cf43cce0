#pragma once

#include "engine/ir/system.hpp"

namespace podproof::reduce {

/// Gives a variable one value for all those that nothing can tell apart: where it is only copied,
/// and compared with a few constants, every other value behaves alike. A counter that is only
/// compared with 0 becomes a bit.
ir::System mergingValues(ir::System system);

}  // namespace podproof::reduce
