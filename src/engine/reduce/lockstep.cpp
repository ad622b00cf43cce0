#include "engine/reduce/lockstep.hpp"

#include <algorithm>
#include <utility>

#include "engine/ir/evaluate.hpp"
#include "engine/ir/limits.hpp"
#include "engine/ir/substitution.hpp"

namespace podproof::reduce {
namespace {

void fuse(ir::System& system, const Group& group) {
  ir::Expressions& graph = system.expressions;
  const std::vector<ir::NodeId> variables = system.variableNodes();
  std::vector<ir::NodeId> values = variables;
  ir::NodeId anyHappens = ir::never;
  for (const std::uint32_t member : group) {
    ir::checkpoint();
    ir::Substitution byThen(graph);
    for (std::size_t i = 0; i < values.size(); ++i) byThen.replace(variables[i], values[i]);
    ir::Action& action = system.actions[member];
    const ir::NodeId happens = byThen(action.guard);
    for (const auto& [variable, value] : action.assignments)
      values[variable] = graph.choice(happens, byThen(value), values[variable]);
    anyHappens = graph.either(anyHappens, happens);
    action.guard = ir::never;
    action.assignments.clear();
    for (ir::Goal& goal : system.goals) {
      if (goal.kind != ir::Goal::Kind::step) continue;
      const ir::NodeId reaches = byThen(std::exchange(goal.onAction[member], ir::never));
      goal.onAction[group[0]] = graph.either(goal.onAction[group[0]], reaches);
    }
  }
  ir::Action& fused = system.actions[group[0]];
  fused.guard = anyHappens;
  for (std::uint32_t i = 0; i < values.size(); ++i) {
    if (values[i] != variables[i]) fused.assignments.push_back({i, values[i]});
  }
}

}  // namespace

ir::System inLockstep(ir::System system, const std::vector<Group>& groups) {
  for (const Group& group : groups) {
    if (group.size() > 1) fuse(system, group);
  }
  return system;
}

std::optional<ir::Path> unfolded(const ir::System& whole, const std::vector<Group>& groups,
                                 const ir::Path& path, const ir::Goal& goal) {
  ir::Path run;
  ir::Valuation state = whole.initial();
  for (std::size_t i = 0; i < path.actions.size(); ++i) {
    if (path.loop == i) run.loop = run.actions.size();
    const auto group =
        std::ranges::find(groups, path.actions[i], [](const Group& each) { return each[0]; });
    for (const std::uint32_t member : group == groups.end() ? Group{path.actions[i]} : *group) {
      ir::Evaluation value(whole.expressions, state);
      if (goal.kind == ir::Goal::Kind::state && value(goal.condition) != 0) return run;
      std::optional<ir::Valuation> next = value.after(whole.actions[member]);
      if (!next) continue;
      run.actions.push_back(member);
      if (goal.kind == ir::Goal::Kind::step && value(goal.onAction[member]) != 0) return run;
      state = std::move(*next);
    }
  }
  if (path.loop == path.actions.size()) run.loop = run.actions.size();
  return ir::reaches(whole, run, goal) ? std::optional(run) : std::nullopt;
}

}  // namespace podproof::reduce
