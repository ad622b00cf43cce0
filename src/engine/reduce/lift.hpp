#pragma once

#include "engine/ir/system.hpp"

namespace podproof::reduce {

/// A path of `smaller`, an exact reduction of `whole`, as one of `whole`. A lasso is repeated until
/// it closes there, and gains the steps that fairness asks for but `smaller` cannot see.
ir::Path lifted(const ir::System& whole, const ir::System& smaller, const ir::Path& path);

}  // namespace podproof::reduce
