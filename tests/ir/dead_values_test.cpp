#include "ir/dead_values.hpp"

#include <doctest/doctest.h>

#include "tests/systems/systems.hpp"

using namespace podproof::test;

namespace {

/// Each action runs at one value of a program counter, and sets the next.
System withProgramCounter(System system, unsigned seed) {
  std::mt19937 random(seed);
  const auto counter = static_cast<std::uint32_t>(system.variables.size());
  addVariable(system, 3);
  Expressions& graph = system.expressions;
  for (std::size_t i = 0; i < system.actions.size(); ++i) {
    Action& action = system.actions[i];
    action.guard = graph.both(is(system, counter, i % 3), action.guard);
    action.assignments.push_back({counter, static_cast<NodeId>((i + 1 + random() % 4 / 3) % 3)});
    for (Goal& goal : system.goals) {
      if (goal.kind == Goal::Kind::step)
        goal.onAction[i] = graph.both(action.guard, goal.onAction[i]);
    }
  }
  for (Goal& goal : system.goals)
    goal.condition = graph.both(is(system, counter, 0), goal.condition);
  return system;
}

}  // namespace

TEST_CASE("forgetting dead values changes no verdict and no distance") {
  int shrunk = 0;
  for (unsigned seed = 0; seed < 300; ++seed) {
    CAPTURE(seed);
    const System system = withProgramCounter(RandomSystem(seed, 0).system, seed);
    const System reduced = forgettingDeadValues(system);
    const NaiveSpace whole(system);
    const NaiveSpace part(reduced);
    shrunk += part.states.size() < whole.states.size() ? 1 : 0;
    for (std::size_t i = 0; i < system.goals.size(); ++i) {
      const auto expected = whole.distance(system.goals[i]);
      const auto actual = part.distance(reduced.goals[i]);
      CHECK(actual.has_value() == expected.has_value());
      if (system.goals[i].kind != Goal::Kind::stuck) CHECK(actual == expected);
    }
  }
  CHECK(shrunk > 10);
}
