#include "engine/ir/evaluate.hpp"

#include <algorithm>

namespace podproof::ir {
namespace {

constexpr Value notEvaluated = 0xFF;

}  // namespace

Evaluation::Evaluation(const Expressions& expressions, Valuation state)
    : expressions_(expressions),
      state_(std::move(state)),
      known_(expressions.size(), notEvaluated) {}

Value Evaluation::operator()(NodeId id) {
  if (known_[id] != notEvaluated) return known_[id];
  const Node& node = expressions_[id];
  Evaluation& of = *this;
  int value = 0;
  switch (node.op) {
    case Op::constant: value = static_cast<int>(id); break;
    case Op::variable: value = state_[node.a]; break;
    case Op::negation: value = of(node.a) == 0; break;
    case Op::both: value = of(node.a) != 0 && of(node.b) != 0; break;
    case Op::either: value = of(node.a) != 0 || of(node.b) != 0; break;
    case Op::equal: value = of(node.a) == of(node.b); break;
    case Op::less: value = of(node.a) < of(node.b); break;
    case Op::increment: value = std::min<int>(of(node.a) + 1, of(node.b)); break;
    case Op::choice: value = of(node.a) != 0 ? of(node.b) : of(node.c); break;
  }
  return known_[id] = static_cast<Value>(value);
}

std::optional<Valuation> Evaluation::after(const Action& action) {
  if ((*this)(action.guard) == 0) return {};
  Valuation next = state_;
  for (const auto& [variable, value] : action.assignments) next[variable] = (*this)(value);
  return next;
}

std::vector<Valuation> run(const System& system, const std::vector<std::uint32_t>& actions) {
  std::vector<Valuation> states{system.initial()};
  for (const std::uint32_t action : actions) {
    auto next = Evaluation(system.expressions, states.back()).after(system.actions[action]);
    if (!next) break;
    states.push_back(std::move(*next));
  }
  return states;
}

bool reaches(const System& system, const Path& path, const Goal& goal) {
  const std::vector<Valuation> states = run(system, path.actions);
  const std::size_t steps = path.actions.size();
  if (states.size() != steps + 1) return false;
  const auto holds = [&](NodeId id, const Valuation& state) {
    return Evaluation(system.expressions, state)(id) != 0;
  };
  if (goal.kind == Goal::Kind::state) return holds(goal.condition, states.back());
  if (goal.kind == Goal::Kind::step) {
    return steps > 0 && holds(goal.onAction[path.actions.back()], states[steps - 1]);
  }
  if (!path.loop || *path.loop > steps || states[*path.loop] != states.back()) return false;
  const auto cycle = std::span(states).subspan(*path.loop);
  return std::ranges::all_of(cycle, [&](const Valuation& s) { return holds(goal.condition, s); }) &&
         !neglectedAction(system, path);
}

std::uint32_t finalAction(const System& system, const Goal& goal, Valuation state) {
  Evaluation value(system.expressions, std::move(state));
  const auto step = std::ranges::find_if(goal.onAction, [&](NodeId id) { return value(id); });
  return static_cast<std::uint32_t>(step - goal.onAction.begin());
}

std::optional<std::uint32_t> neglectedAction(const System& system, const Path& lasso) {
  const std::size_t start = lasso.loop.value_or(0);
  const std::vector<Valuation> states = run(system, lasso.actions);
  for (std::uint32_t index = 0; index < system.actions.size(); ++index) {
    const Action& action = system.actions[index];
    const auto wouldChange = [&](const Valuation& state) {
      return Evaluation(system.expressions, state).changes(action);
    };
    if (action.fair && std::ranges::count(std::span(lasso.actions).subspan(start), index) == 0 &&
        std::ranges::all_of(std::span(states).subspan(start), wouldChange)) {
      return index;
    }
  }
  return {};
}

}  // namespace podproof::ir
