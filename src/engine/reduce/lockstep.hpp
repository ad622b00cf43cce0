#pragma once

#include "engine/reduce/cases.hpp"

namespace podproof::reduce {

/// Loses runs. The actions of each group happen as one, at the index of its first: in their order,
/// each if it can. So like parts of a system keep together, and cost as many states as one.
ir::System inLockstep(ir::System system, const std::vector<Group>& groups);

/// The run of `whole` that a run in lockstep stands for, as far as its first reaching `goal`. Empty
/// if it does not, as when a lasso is fair only in lockstep.
std::optional<ir::Path> unfolded(const ir::System& whole, const std::vector<Group>& groups,
                                 const ir::Path& path, const ir::Goal& goal);

}  // namespace podproof::reduce
