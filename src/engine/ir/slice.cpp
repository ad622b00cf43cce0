#include "engine/ir/slice.hpp"

#include <bit>

#include "engine/ir/substitution.hpp"

namespace podproof::ir {
namespace {

/// Copies the expressions of `system` into `out`, where variable i is `variables[i]`. Returns the
/// new id of each old one.
std::vector<NodeId> substitute(const System& system, const std::vector<NodeId>& variables,
                               Expressions& out) {
  std::vector<NodeId> image(system.expressions.size());
  for (NodeId value = 0; value < valueLimit; ++value) image[value] = value;
  for (const NodeId id : system.expressions.cone(system.roots())) {
    const Node& node = system.expressions[id];
    image[id] = node.op == Op::variable
                    ? variables[node.a]
                    : out.make({node.op, image[node.a], image[node.b], image[node.c]});
  }
  return image;
}

/// Rebuilds `system` where variable i takes only `values[i]`. One with a single value is dropped.
System restricted(const System& system, const std::vector<ValueSet>& values) {
  System out;
  std::vector<NodeId> variables;
  for (std::size_t i = 0; i < values.size(); ++i) {
    const auto place = static_cast<std::uint32_t>(out.variables.size());
    variables.push_back(out.expressions.variable(place, values[i]));
    if (isConstant(variables.back())) continue;
    out.variables.push_back(system.variables[i]);
    out.variables.back().size = static_cast<unsigned>(std::bit_width(values[i]));
  }
  const std::vector<NodeId> image = substitute(system, variables, out.expressions);

  for (const Action& action : system.actions) {
    Action& copy = out.actions.emplace_back(
        Action{action.name, image[action.guard], {}, action.fair, action.joined});
    for (const auto& [variable, value] : action.assignments) {
      const NodeId target = variables[variable];
      if (copy.guard == never || isConstant(target) || image[value] == target) continue;
      copy.assignments.push_back({out.expressions[target].a, image[value]});
    }
  }
  out.goals = system.goals;
  for (Goal& goal : out.goals) {
    goal.condition = image[goal.condition];
    for (NodeId& condition : goal.onAction) condition = image[condition];
  }
  return out;
}

/// For each variable, a superset of the values that it takes in reachable states.
std::vector<ValueSet> reachableValues(const System& system) {
  std::vector<ValueSet> values;
  for (const Value initial : system.initial()) values.push_back(ValueSet{1} << initial);
  for (std::vector<ValueSet> before; before != values;) {
    before = values;
    Expressions narrowed;
    std::vector<NodeId> variables;
    for (std::uint32_t i = 0; i < values.size(); ++i) {
      variables.push_back(narrowed.variable(i, values[i]));
    }
    const std::vector<NodeId> image = substitute(system, variables, narrowed);
    for (const Action& action : system.actions) {
      if (image[action.guard] == never) continue;
      for (const auto& [variable, value] : action.assignments) {
        values[variable] |= narrowed.possible(image[value]);
      }
    }
  }
  return values;
}

std::vector<bool> influential(const System& system) {
  System observed = system;
  for (Action& action : observed.actions) action.assignments.clear();
  std::vector<NodeId> roots = observed.roots();
  std::vector<bool> needed(system.variables.size());
  for (std::vector<bool> before; before != needed;) {
    before = needed;
    for (const NodeId id : system.expressions.cone(roots)) {
      if (system.expressions[id].op == Op::variable) needed[system.expressions[id].a] = true;
    }
    for (const Action& action : system.actions) {
      for (const auto& [variable, value] : action.assignments) {
        if (needed[variable] && !before[variable]) roots.push_back(value);
      }
    }
  }
  return needed;
}

}  // namespace

System withoutConstants(const System& system) {
  return restricted(system, reachableValues(system));
}

System slice(const System& system) {
  const System narrowed = withoutConstants(system);
  std::vector<ValueSet> values;
  for (const NodeId variable : narrowed.variableNodes())
    values.push_back(narrowed.expressions.possible(variable));
  const std::vector<bool> needed = influential(narrowed);
  for (std::size_t i = 0; i < values.size(); ++i) {
    if (!needed[i]) values[i] = ValueSet{1} << narrowed.variables[i].initial;
  }
  return restricted(narrowed, values);
}

System underGuards(System system) {
  const std::vector<NodeId> variables = system.variableNodes();
  for (std::size_t i = 0; i < system.actions.size(); ++i) {
    Action& action = system.actions[i];
    Substitution simplified(system.expressions);
    simplified.assume(action.guard);
    for (Assignment& assignment : action.assignments)
      assignment.value = simplified(assignment.value);
    std::erase_if(action.assignments, [&](const Assignment& assignment) {
      return assignment.value == simplified(variables[assignment.variable]);
    });
    for (Goal& goal : system.goals) {
      if (goal.kind == Goal::Kind::step) goal.onAction[i] = simplified(goal.onAction[i]);
    }
  }
  return system;
}

}  // namespace podproof::ir
