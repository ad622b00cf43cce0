#include "engine/reduce/cases.hpp"

#include <algorithm>

#include "engine/reduce/partial.hpp"

namespace podproof::reduce {

bool happenOnce(const ir::System& system, const std::vector<Group>& groups, std::uint32_t spent) {
  std::vector<bool> grouped(system.actions.size());
  for (const Group& group : groups) {
    for (const std::uint32_t action : group) grouped[action] = true;
  }
  const ir::NodeId node = system.variableNodes()[spent];
  Partial partial(system);
  for (unsigned value = 0; value < system.variables[spent].size; ++value) {
    partial.know({{node, value}});
    for (std::size_t i = 0; i < grouped.size(); ++i) {
      const ir::Action& action = system.actions[i];
      if (!partial.canHold(action.guard)) continue;
      const auto next = std::ranges::find(action.assignments, spent, &ir::Assignment::variable);
      const bool canLeaveZero =
          (partial.values(next == action.assignments.end() ? node : next->value) & 1U) != 0;
      if (grouped[i] ? action.fair || value != 0 || canLeaveZero : value != 0 && canLeaveZero)
        return false;
    }
  }
  return true;
}

ir::System withOnly(ir::System system, const std::vector<Group>& groups, std::size_t kept) {
  for (std::size_t i = 0; i < groups.size(); ++i) {
    if (i == kept) continue;
    for (const std::uint32_t action : groups[i]) {
      system.actions[action].guard = ir::never;
      for (ir::Goal& goal : system.goals) {
        if (goal.kind == ir::Goal::Kind::step) goal.onAction[action] = ir::never;
      }
    }
  }
  return system;
}

}  // namespace podproof::reduce
