// Passes that shrink a system. Actions and goals keep their places, so a path means the same in
// the result as in the original.
#pragma once

#include "ir/system.hpp"

namespace podproof::ir {

/// Narrows each variable to the values that some action can give it, and drops those that never
/// change. The reachable states correspond one to one.
System withoutConstants(const System& system);

/// Also drops the variables that no guard and no goal depends on: the cone of influence.
System slice(const System& system);

}  // namespace podproof::ir
