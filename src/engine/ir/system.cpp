#include "engine/ir/system.hpp"

namespace podproof::ir {

std::string Variable::text(unsigned value) const {
  return labels.empty() ? std::to_string(value) : labels[value];
}

std::vector<NodeId> Goal::ways() const {
  return kind == Kind::step ? onAction : std::vector{condition};
}

Valuation System::initial() const {
  Valuation state;
  state.reserve(variables.size());
  for (const Variable& variable : variables) state.push_back(variable.initial);
  return state;
}

std::vector<NodeId> System::variableNodes() const {
  // A variable with a single value has no node of its own.
  const Valuation constants = initial();
  std::vector<NodeId> nodes(constants.begin(), constants.end());
  for (NodeId id = valueLimit; id < expressions.size(); ++id) {
    if (expressions[id].op == Op::variable) nodes[expressions[id].a] = id;
  }
  return nodes;
}

std::vector<NodeId> System::roots() const {
  std::vector<NodeId> roots;
  for (const Action& action : actions) {
    roots.push_back(action.guard);
    for (const Assignment& assignment : action.assignments) roots.push_back(assignment.value);
  }
  for (const Goal& goal : goals) {
    roots.push_back(goal.condition);
    roots.insert(roots.end(), goal.onAction.begin(), goal.onAction.end());
  }
  return roots;
}

std::vector<NodeId> nearGoals(System& system) {
  std::vector<NodeId> conditions;
  for (const Goal& goal : system.goals) {
    NodeId condition = goal.kind == Goal::Kind::state ? goal.condition : never;
    for (const NodeId step : goal.onAction) condition = system.expressions.either(condition, step);
    conditions.push_back(condition);
  }
  return conditions;
}

}  // namespace podproof::ir
