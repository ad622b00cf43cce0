// Where a run can take only one of some actions, and that only once, each run belongs to one case:
// the system with just one group of them. In a case, what only the others use becomes constant.
#pragma once

#include "engine/ir/system.hpp"

namespace podproof::reduce {

using Group = std::vector<std::uint32_t>;

/// The side condition: none of the actions is fair, and each needs the variable `spent` to be 0 and
/// leaves it otherwise, for good.
bool happenOnce(const ir::System& system, const std::vector<Group>& groups, std::uint32_t spent);

/// The case in which the actions of all other groups never happen.
ir::System withOnly(ir::System system, const std::vector<Group>& groups, std::size_t kept);

}  // namespace podproof::reduce
