// States at one place that agree on its live variables have the same future, as far as the goals
// can tell. So the other variables are reset, and those states become one.
#pragma once

#include "engine/reduce/place_tests.hpp"

namespace podproof::reduce {

/// A claim about each place of a control graph.
struct Relevance {
  std::vector<Variables> live;
  /// No goal can be reached from there.
  Places hopeless;
  /// Whether it matters that an action is enabled, even where it changes nothing that is live.
  bool everyGuard = true;
};

/// The least claim that is true. With `forGoalsOnly` the result no longer tells which actions can
/// happen.
Relevance relevanceIn(const ControlGraph& graph, bool forGoalsOnly);

/// The side condition: the goals read only what is live, what is live is made only from what was
/// live, and nothing leads from a hopeless place to a goal. Throws std::logic_error if it fails.
void confirm(const ControlGraph& graph, const Relevance& claim);

/// Resets what the claim calls dead, and ends the runs at its hopeless places. Actions and goals
/// keep their indices.
ir::System forgetting(ir::System system, const ControlGraph& graph, const Relevance& claim);

}  // namespace podproof::reduce
