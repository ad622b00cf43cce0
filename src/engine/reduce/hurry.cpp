#include "engine/reduce/hurry.hpp"

namespace podproof::reduce {

ir::System hurrying(ir::System system, const std::vector<Pace>& paces) {
  ir::Expressions& graph = system.expressions;
  const std::vector<ir::NodeId> nodes = system.variableNodes();
  ir::NodeId calm = ir::always;
  std::vector<ir::NodeId> isFirst;
  for (std::size_t i = 0; i < paces.size(); ++i) {
    const ir::Action& action = system.actions[i];
    ir::NodeId idle = ir::always;
    for (const auto& [variable, value] : action.assignments)
      idle = graph.both(idle, graph.equal(value, nodes[variable]));
    isFirst.push_back(graph.both(calm, paces[i].eager));
    const ir::NodeId urgent = graph.both(action.guard, paces[i].eager);
    calm = graph.both(calm, graph.either(graph.negation(urgent), idle));
  }
  for (std::size_t i = 0; i < paces.size(); ++i) {
    const ir::NodeId goes = paces[i].free ? ir::always : graph.either(calm, isFirst[i]);
    system.actions[i].guard = graph.both(system.actions[i].guard, goes);
    for (ir::Goal& goal : system.goals) {
      if (goal.kind == ir::Goal::Kind::step) goal.onAction[i] = graph.both(goal.onAction[i], goes);
    }
  }
  return system;
}

}  // namespace podproof::reduce
