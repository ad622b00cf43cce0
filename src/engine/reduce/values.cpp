#include "engine/reduce/values.hpp"

#include <bit>

namespace podproof::reduce {
namespace {

using ir::NodeId;
using ir::Op;
using ir::ValueSet;

constexpr ValueSet everyValue = ~ValueSet{0};

/// For each node, the values that something tells from all others.
std::vector<ValueSet> distinguished(const ir::System& system) {
  const ir::Expressions& graph = system.expressions;
  std::vector<std::vector<NodeId>> assigned(system.variables.size());
  for (const ir::Action& action : system.actions) {
    for (const auto& [variable, value] : action.assignments) assigned[variable].push_back(value);
  }
  std::vector<ValueSet> told(graph.size());
  std::vector<NodeId> open;
  const auto tell = [&](NodeId id, ValueSet values) {
    if ((values & ~told[id]) == 0) return;
    told[id] |= values;
    open.push_back(id);
  };
  for (const ir::Goal& goal : system.goals) {
    for (const NodeId value : goal.onAction) tell(value, everyValue);
  }
  for (const NodeId id : graph.cone(system.roots())) {
    const auto [op, a, b, c] = graph[id];
    if (op == Op::equal && ir::isConstant(a)) {
      tell(b, ValueSet{1} << a);
    } else if (op == Op::equal || op == Op::less) {
      tell(a, everyValue);
      tell(b, everyValue);
    } else if (graph.possible(id) == 0b11) {
      // It may be read as a condition.
      tell(id, 1);
    }
  }
  while (!open.empty()) {
    const NodeId id = open.back();
    open.pop_back();
    const auto [op, a, b, c] = graph[id];
    if (op == Op::choice) {
      tell(b, told[id]);
      tell(c, told[id]);
    } else if (op == Op::increment && told[id] != 1) {
      tell(a, everyValue);
    } else if (op == Op::variable) {
      for (const NodeId value : assigned[a]) tell(value, told[id]);
    }
  }
  return told;
}

}  // namespace

ir::System mergingValues(ir::System system) {
  ir::Expressions& graph = system.expressions;
  const std::vector<ValueSet> told = distinguished(system);
  const std::vector<NodeId> nodes = system.variableNodes();
  for (ir::Action& action : system.actions) {
    for (auto& [variable, value] : action.assignments) {
      const ValueSet alike = graph.possible(nodes[variable]) & ~told[nodes[variable]];
      if (std::popcount(alike) < 2) continue;
      const ir::Value initial = system.variables[variable].initial;
      NodeId merged = (alike >> initial & 1U) != 0 ? initial : std::countr_zero(alike);
      for (ValueSet left = graph.possible(value) & ~alike; left != 0; left &= left - 1) {
        const auto kept = static_cast<NodeId>(std::countr_zero(left));
        merged = graph.choice(graph.equal(kept, value), kept, merged);
      }
      value = merged;
    }
  }
  return system;
}

}  // namespace podproof::reduce
