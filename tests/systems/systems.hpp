// Systems to test the engines on, and the naive search that judges them.
#pragma once

#include <algorithm>
#include <map>
#include <random>

#include "engine/ir/evaluate.hpp"

namespace podproof::test {

using namespace ir;

inline NodeId addVariable(System& system, unsigned size, Value initial = 0) {
  const auto index = static_cast<std::uint32_t>(system.variables.size());
  system.variables.push_back({"v" + std::to_string(index), size, initial});
  return system.expressions.variable(index, ~ValueSet{0} >> (valueLimit - size));
}

/// Counters that each rise from 0 to `top` on their own. Action i raises counter i.
inline System counters(unsigned count, unsigned top, bool fair = true) {
  System system;
  for (std::uint32_t i = 0; i < count; ++i) {
    const NodeId counter = addVariable(system, top + 1);
    const NodeId guard = system.expressions.less(counter, top);
    system.actions.push_back(
        {"up", guard, {{i, system.expressions.increment(counter, top)}}, fair});
  }
  return system;
}

inline NodeId is(System& system, std::uint32_t variable, NodeId value) {
  const ValueSet possible = ~ValueSet{0} >> (valueLimit - system.variables[variable].size);
  return system.expressions.equal(system.expressions.variable(variable, possible), value);
}

/// A few small variables that guards read, and `padding` wide ones that follow them.
class RandomSystem {
 public:
  RandomSystem(unsigned seed, unsigned padding) : random_(seed) {
    const unsigned core = 3 + below(3);
    for (unsigned i = 0; i < core; ++i) {
      const unsigned size = 2 + below(4);
      variables_.push_back(addVariable(system, size, static_cast<Value>(below(size))));
    }
    for (unsigned i = 0; i < padding; ++i) addVariable(system, 33 + below(32));
    for (unsigned count = 5 + below(6); count > 0; --count) {
      Action action{"a", below(3) == 0 ? always : truth(2), {}, below(3) != 0};
      for (std::uint32_t i = 0; i < core; ++i) {
        if (below(3) == 0) action.assignments.push_back({i, number(2, system.variables[i].size)});
      }
      const bool pads = count <= 2;
      const NodeId condition = truth(1);
      for (std::uint32_t i = core; pads && i < core + padding; ++i) {
        const NodeId top = system.variables[i].size - 1;
        action.assignments.push_back({i, graph().choice(condition, top, below(top))});
      }
      system.actions.push_back(action);
    }
    for (int i = 0; i < 2; ++i) {
      const NodeId first = truth(2);
      system.goals.push_back({"state", Goal::Kind::state, graph().both(first, truth(2))});
      system.goals.push_back({"stuck", Goal::Kind::stuck, truth(2)});
    }
    Goal step{"step", Goal::Kind::step};
    for (const Action& action : system.actions)
      step.onAction.push_back(graph().both(action.guard, below(3) == 0 ? truth(1) : never));
    system.goals.push_back(step);
  }

  System system;

 private:
  Expressions& graph() { return system.expressions; }
  unsigned below(unsigned limit) { return static_cast<unsigned>(random_() % limit); }
  NodeId anyVariable() { return variables_[below(variables_.size())]; }

  NodeId truth(int depth) {
    if (depth == 0 || below(4) == 0) {
      const NodeId a = anyVariable();
      const NodeId b = below(3) == 0 ? anyVariable() : below(3);
      return below(2) == 0 ? graph().equal(a, b) : graph().less(b, a);
    }
    const NodeId a = truth(depth - 1);
    const NodeId b = truth(depth - 1);
    switch (below(4)) {
      case 0: return graph().both(graph().negation(a), b);
      case 1: return graph().either(a, b);
      case 2: return graph().equal(a, b);
      default: return graph().choice(a, b, truth(depth - 1));
    }
  }

  NodeId number(int depth, unsigned size) {
    if (depth == 0 || below(2) == 0)
      return below(3) == 0 ? below(size) : graph().increment(anyVariable(), size - 1);
    const NodeId condition = truth(depth - 1);
    const NodeId then = number(depth - 1, size);
    return graph().choice(condition, then, number(depth - 1, size));
  }

  std::mt19937 random_;
  std::vector<NodeId> variables_;
};

/// Breadth first, a state at a time.
struct NaiveSpace {
  explicit NaiveSpace(const System& searched) : system(searched), states{system.initial()} {
    std::map<Valuation, std::size_t> ids{{states[0], 0}};
    for (std::size_t at = 0; at < states.size(); ++at) {
      Evaluation value(system.expressions, states[at]);
      next.emplace_back();
      for (const Action& action : system.actions) {
        const auto [entry, added] =
            ids.emplace(value.after(action).value_or(states[at]), ids.size());
        if (added) {
          states.push_back(entry->first);
          depths.push_back(depths[at] + 1);
        }
        next[at].push_back(entry->second);
        transitions += entry->second != at ? 1 : 0;
      }
    }
  }

  bool holds(NodeId id, std::size_t state) const {
    return Evaluation(system.expressions, states[state])(id) != 0;
  }

  /// The steps of a shortest path; for a lasso, those before its cycle.
  std::optional<std::size_t> distance(const Goal& goal) const {
    std::vector<std::vector<bool>> reach;
    if (goal.kind == Goal::Kind::stuck) reach = reachWithin(goal.condition);
    for (std::size_t at = 0; at < states.size(); ++at) {
      if (goal.kind == Goal::Kind::state && holds(goal.condition, at)) return depths[at];
      if (goal.kind == Goal::Kind::stuck && isOnFairCycle(at, reach)) return depths[at];
      if (std::ranges::any_of(goal.onAction, [&](NodeId id) { return holds(id, at); }))
        return depths[at] + 1;
    }
    return {};
  }

  const System& system;
  std::vector<Valuation> states;
  std::vector<std::size_t> depths{0};
  /// By state and action; the state itself where the action changes nothing.
  std::vector<std::vector<std::size_t>> next;
  std::size_t transitions = 0;

 private:
  std::vector<std::vector<bool>> reachWithin(NodeId condition) const {
    std::vector<bool> inside(states.size());
    for (std::size_t at = 0; at < states.size(); ++at) inside[at] = holds(condition, at);
    std::vector reach(states.size(), std::vector<bool>(states.size()));
    for (std::size_t from = 0; from < states.size(); ++from) {
      for (std::vector open{from}; !open.empty();) {
        const std::size_t at = open.back();
        open.pop_back();
        if (!inside[at] || reach[from][at]) continue;
        reach[from][at] = true;
        open.insert(open.end(), next[at].begin(), next[at].end());
      }
    }
    return reach;
  }

  bool isOnFairCycle(std::size_t state, const std::vector<std::vector<bool>>& reach) const {
    for (std::size_t action = 0; action < system.actions.size(); ++action) {
      bool settled = !system.actions[action].fair;
      for (std::size_t at = 0; at < states.size() && !settled; ++at)
        settled = reach[state][at] && reach[next[at][action]][state];
      if (!settled) return false;
    }
    return reach[state][state];
  }
};

}  // namespace podproof::test
