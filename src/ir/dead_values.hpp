#pragma once

#include "ir/system.hpp"

namespace podproof::ir {

/// Finds, for each value of a variable that guards test, the variables that will be written before
/// they are read, and makes the actions reset those. States that differ only in them become one.
/// Every run and goal stays as it was.
System forgettingDeadValues(System system);

}  // namespace podproof::ir
