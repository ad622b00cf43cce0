// A system seen through a few of its variables, the controls, as a program is through its counter.
// All others count as unknown, so every run of the system is a walk in this graph, whichever
// controls are chosen.
#pragma once

#include <unordered_map>

#include "engine/reduce/partial.hpp"

namespace podproof::reduce {

/// Gives equal sets one number.
class VariableSets {
 public:
  using Id = std::uint32_t;

  Id idOf(const Variables& set);
  const Variables& operator[](Id id) const { return *sets_[id]; }

 private:
  std::unordered_map<Variables, Id> ids_;
  std::vector<const Variables*> sets_;
};

class ControlGraph {
 public:
  /// The values of all controls, packed.
  using Place = std::uint64_t;

  struct Control {
    std::uint32_t variable;
    unsigned shift;
    Place mask;

    ir::Value in(Place place) const { return static_cast<ir::Value>((place & mask) >> shift); }
  };

  /// One way in which an action can go, with one outcome for the controls.
  struct Case {
    /// What tells whether the action is enabled and goes this way.
    VariableSets::Id decides = 0;
    /// Each variable that can change, and what its new value is made from.
    std::vector<std::pair<std::uint32_t, VariableSets::Id>> flows;
    Place assigned = 0;
    Place values = 0;
    std::uint32_t action = 0;
    /// The controls alone make the action's guard true.
    bool surelyEnabled = false;
  };

  struct Edge {
    std::uint32_t from;
    std::uint32_t way;
  };

  /// The controls are the first of `wanted` that fit into a Place.
  ControlGraph(const ir::System& system, const std::vector<std::uint32_t>& wanted);

  std::vector<Control> controls;
  /// Those that can be reached. The first is the initial one.
  std::vector<Place> places;
  std::vector<Case> cases;
  VariableSets sets;
  /// For each place: the edges that lead to it, what the goals read, and whether one can hold.
  std::vector<std::vector<Edge>> into;
  std::vector<Variables> goalsRead;
  std::vector<bool> hasGoal;

 private:
  class Builder;
};

}  // namespace podproof::reduce
