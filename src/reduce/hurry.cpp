#include "reduce/hurry.hpp"

#include <utility>

namespace podproof::reduce {

ir::System hurrying(ir::System system, const std::vector<Pace>& paces) {
  ir::Expressions& graph = system.expressions;
  const std::vector<ir::NodeId> nodes = system.variableNodes();
  ir::NodeId calm = ir::always;
  for (const Pace pace : {Pace::eager, Pace::patient}) {
    for (std::size_t i = 0; i < paces.size(); ++i) {
      if (paces[i] != pace) continue;
      ir::Action& action = system.actions[i];
      const ir::NodeId guard = std::exchange(action.guard, graph.both(action.guard, calm));
      for (ir::Goal& goal : system.goals) {
        if (goal.kind == ir::Goal::Kind::step) goal.onAction[i] = graph.both(goal.onAction[i], calm);
      }
      if (pace != Pace::eager) continue;
      ir::NodeId idle = ir::always;
      for (const auto& [variable, value] : action.assignments)
        idle = graph.both(idle, graph.equal(value, nodes[variable]));
      calm = graph.both(calm, graph.either(graph.negation(guard), idle));
    }
  }
  return system;
}

}  // namespace podproof::reduce
