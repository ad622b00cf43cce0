#pragma once

#include <optional>
#include <string>
#include <vector>

#include "engine/ir/expressions.hpp"

namespace podproof::ir {

/// One value for each variable.
using Valuation = std::vector<Value>;

struct Variable {
  std::string name;
  /// The values are 0 to size - 1.
  unsigned size = 2;
  Value initial = 0;
  /// The names of the values. Empty for a number.
  std::vector<std::string> labels;

  std::string text(unsigned value) const;
};

struct Assignment {
  std::uint32_t variable = 0;
  NodeId value = 0;
};

/// If the guard holds, all assignments happen at once.
struct Action {
  std::string name;
  NodeId guard = never;
  std::vector<Assignment> assignments;
  /// Weak fairness: a run may not ignore the action for ever while it would change the state.
  bool fair = false;
  /// It is another way for the action before it to go. Fairness asks for one of the ways, and only
  /// while each of them would change the state.
  bool joined = false;
};

/// Something to search for: the opposite of a property, or a witness.
struct Goal {
  enum class Kind : std::uint8_t {
    state,     // a state where `condition` holds
    step,      // an action i, taken in a state where `onAction[i]` holds
    stuck,     // a fair run in which `condition` holds for ever from some point on
    observed,  // nothing to reach: the values of `onAction`, in each state where `condition` holds
  };

  std::string name;
  Kind kind = Kind::state;
  NodeId condition = never;
  /// Each implies its action's guard.
  std::vector<NodeId> onAction;

  /// A state or step goal is reached where any of these holds.
  std::vector<NodeId> ways() const;
};

/// A claim about every reachable state.
struct Lemma {
  std::string name;
  NodeId holds = always;
};

struct System {
  Expressions expressions;
  std::vector<Variable> variables;
  std::vector<Action> actions;
  std::vector<Goal> goals;

  Valuation initial() const;
  /// The expression of each variable.
  std::vector<NodeId> variableNodes() const;
  /// Every expression that the actions and goals use.
  std::vector<NodeId> roots() const;
};

/// For each goal, the states that reach it, or can with one step; `never` for a `stuck` one.
std::vector<NodeId> nearGoals(System& system);

/// A run from the initial state.
struct Path {
  std::vector<std::uint32_t> actions;
  /// For a lasso, the number of steps before the cycle. An empty cycle stays in the last state.
  std::optional<std::size_t> loop;

  bool operator==(const Path&) const = default;
};

}  // namespace podproof::ir
