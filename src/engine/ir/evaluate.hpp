// The naive evaluator: too plain to be wrong, and the judge of what the engines find.
#pragma once

#include "engine/ir/system.hpp"

namespace podproof::ir {

/// The values of expressions in one state.
class Evaluation {
 public:
  Evaluation(const Expressions& expressions, Valuation state);

  Value operator()(NodeId id);
  /// Empty if the guard is false.
  std::optional<Valuation> after(const Action& action);
  bool changes(const Action& action) { return after(action).value_or(state_) != state_; }

 private:
  const Expressions& expressions_;
  Valuation state_;
  std::vector<Value> known_;
};

/// The initial state and the state after each step, as far as the guards allow.
std::vector<Valuation> run(const System& system, const std::vector<std::uint32_t>& actions);

/// Whether `path` can be run and ends in the goal. A lasso must close and be fair.
bool reaches(const System& system, const Path& path, const Goal& goal);

/// The first action that reaches a step goal from `state`.
std::uint32_t finalAction(const System& system, const Goal& goal, Valuation state);

/// A fair action that would change every state of the lasso's cycle, and is not in it.
std::optional<std::uint32_t> neglectedAction(const System& system, const Path& lasso);

}  // namespace podproof::ir
