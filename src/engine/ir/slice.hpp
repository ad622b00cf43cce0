// Passes that shrink a system. Actions and goals keep their places, so a path means the same in
// the result as in the original.
#pragma once

#include "engine/ir/system.hpp"

namespace podproof::ir {

/// Narrows each variable to the values that some action can give it, and drops those that never
/// change. The reachable states correspond one to one.
System withoutConstants(const System& system);

/// Also drops the variables that no guard and no goal depends on: the cone of influence.
System slice(const System& system);

/// Simplifies each action's assignments by what its guard says. So too the step goals, which then
/// mean something only where the guard holds.
System underGuards(System system);

}  // namespace podproof::ir
