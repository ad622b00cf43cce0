// Each pass on random systems, against the naive search of the system as it was.
#include <doctest/doctest.h>

#include "engine/reduce/blur.hpp"
#include "engine/reduce/cases.hpp"
#include "engine/reduce/dead_values.hpp"
#include "engine/reduce/hurry.hpp"
#include "engine/reduce/lift.hpp"
#include "engine/reduce/lockstep.hpp"
#include "engine/reduce/progress.hpp"
#include "engine/reduce/values.hpp"
#include "engine/search/explore.hpp"
#include "tests/systems/systems.hpp"

using namespace podproof::test;
using namespace podproof::reduce;
using podproof::search::explore;

namespace {

/// Each action runs at one value of a program counter, the last variable, and sets the next.
System program(unsigned seed) {
  System system = RandomSystem(seed, 0).system;
  std::mt19937 random(seed);
  const auto counter = static_cast<std::uint32_t>(system.variables.size());
  addVariable(system, 3);
  Expressions& graph = system.expressions;
  for (std::size_t i = 0; i < system.actions.size(); ++i) {
    Action& action = system.actions[i];
    action.guard = graph.both(is(system, counter, i % 3), action.guard);
    action.assignments.push_back({counter, static_cast<NodeId>((i + random() % 3) % 3)});
    for (Goal& goal : system.goals) {
      if (goal.kind == Goal::Kind::step)
        goal.onAction[i] = graph.both(action.guard, goal.onAction[i]);
    }
  }
  system.goals = {system.goals[seed % system.goals.size()]};
  NodeId& condition = system.goals[0].condition;
  condition = graph.both(graph.negation(is(system, counter, random() % 3)), condition);
  return system;
}

ControlGraph graphOf(const System& system, unsigned seed) {
  std::vector controls{static_cast<std::uint32_t>(system.variables.size() - 1)};
  if (seed % 2 == 0) controls.push_back(0);
  return {system, controls};
}

/// For how many seeds the pass left fewer states.
template <class Pass>
int checkExact(Pass pass) {
  int shrunk = 0;
  for (unsigned seed = 0; seed < 400; ++seed) {
    CAPTURE(seed);
    const System system = program(seed);
    const System smaller = pass(system, seed);
    const NaiveSpace whole(system);
    const std::optional<std::size_t> distance = whole.distance(system.goals[0]);
    const Outcome outcome = explore(smaller, {.threads = 1});
    const std::optional<Path>& path = outcome.findings[0].path;
    CHECK(path.has_value() == distance.has_value());
    if (path) CHECK(reaches(system, lifted(system, smaller, *path), system.goals[0]));
    if (path && !path->loop) CHECK(path->actions.size() == distance);
    shrunk += NaiveSpace(smaller).states.size() < whole.states.size() ? 1 : 0;
  }
  return shrunk;
}

System forgettingIn(const System& system, unsigned seed, bool forGoalsOnly) {
  const ControlGraph graph = graphOf(system, seed);
  const Relevance claim = relevanceIn(graph, forGoalsOnly);
  confirm(graph, claim);
  return forgetting(system, graph, claim);
}

}  // namespace

TEST_CASE("forgetting changes no verdict and no distance, and each step of it buys something") {
  const int dead =
      checkExact([](auto& system, auto seed) { return forgettingIn(system, seed, false); });
  const int far =
      checkExact([](auto& system, auto seed) { return forgettingIn(system, seed, true); });
  const int passing = checkExact([](auto& system, auto seed) {
    return forgettingIn(withoutPassingPlaces(system, graphOf(system, seed)), seed, true);
  });
  CHECK(dead > 10);
  CHECK(far > dead);
  CHECK(passing > far);
}

TEST_CASE("merging values changes no verdict and no distance") {
  CHECK(checkExact([](auto& system, auto) { return mergingValues(system); }) > 0);
}

TEST_CASE("the side condition refuses every claim that forgets more than the least one") {
  int refused = 0;
  for (unsigned seed = 0; seed < 60; ++seed) {
    CAPTURE(seed);
    const ControlGraph graph = graphOf(program(seed), seed);
    const Relevance least = relevanceIn(graph, seed % 3 != 0);
    for (std::size_t place = 0; place < graph.places.size(); ++place) {
      for (std::size_t variable = 0; variable < least.live[place].size(); ++variable) {
        Relevance claim = least;
        if (!claim.live[place].test_set(variable, false)) continue;
        CHECK_THROWS_AS(confirm(graph, claim), std::logic_error);
        ++refused;
      }
      Relevance claim = least;
      if (!claim.everyGuard && !claim.hopeless.test_set(place))
        CHECK_THROWS_AS(confirm(graph, claim), std::logic_error);
    }
  }
  CHECK(refused > 200);
}

TEST_CASE("blurring loses no goal, and hurrying invents no path") {
  int added = 0, lost = 0;
  for (unsigned seed = 0; seed < 400; ++seed) {
    CAPTURE(seed);
    const System system = program(seed);
    const bool reachable = NaiveSpace(system).distance(system.goals[0]).has_value();
    std::mt19937 random(seed);
    std::vector<Questions> questions;
    std::vector<Pace> paces;
    for (std::size_t i = 0; i < system.actions.size(); ++i) {
      const std::size_t size = system.variables.size();
      questions.push_back({Variables(size, random()), Variables(size, 1U << random() % 8)});
      paces.push_back({random() % 3 == 0 ? always : never, random() % 3 == 0});
    }
    const bool blurred =
        !explore(blurring(system, questions), {.threads = 1}).findings[0].unreachable;
    CHECK((blurred || !reachable));
    added += blurred && !reachable ? 1 : 0;

    const std::optional<Path> path =
        explore(hurrying(system, paces), {.threads = 1}).findings[0].path;
    if (path && !path->loop) CHECK(reaches(system, *path, system.goals[0]));
    lost += reachable && !path ? 1 : 0;
  }
  CHECK(added > 0);
  CHECK(lost > 0);
}

TEST_CASE("runs fall into cases only if the actions exclude each other, and need not happen") {
  System system = counters(3, 1, false);
  const std::vector<Group> groups{{0}, {1}};
  CHECK_FALSE(happenOnce(system, groups, 2));
  for (const std::size_t i : {0, 1}) {
    system.actions[i].guard = is(system, 2, 0);
    system.actions[i].assignments.push_back({2, 1});
  }
  CHECK(happenOnce(system, groups, 2));
  CHECK(explore(withOnly(system, groups, 1), {}).fired == std::vector{false, true, true});

  SUBCASE("one is fair") { system.actions[0].fair = true; }
  SUBCASE("one spends nothing") { system.actions[0].assignments.pop_back(); }
  SUBCASE("the budget comes back") { system.actions.push_back({"", always, {{2, 0}}}); }
  CHECK_FALSE(happenOnce(system, groups, 2));
}

TEST_CASE("a loop is repeated until it closes in every variable") {
  System system = counters(1, 2);
  system.actions[0].guard = always;
  System idle = system;
  idle.actions[0].assignments.clear();
  CHECK(lifted(system, idle, {{0}, 0}) == Path{{0, 0, 0}, 2});
}

TEST_CASE("a run in lockstep unfolds to a run of the system") {
  const std::vector<Group> groups{{0, 1, 2}, {3, 4}};
  int found = 0;
  for (unsigned seed = 0; seed < 400; ++seed) {
    CAPTURE(seed);
    const System system = program(seed);
    const std::optional<Path> path =
        explore(inLockstep(system, groups), {.threads = 1}).findings[0].path;
    if (!path) continue;
    const std::optional<Path> run = unfolded(system, groups, *path, system.goals[0]);
    CHECK((run ? reaches(system, *run, system.goals[0]) : path->loop.has_value()));
    found += run ? 1 : 0;
  }
  CHECK(found > 50);
}

TEST_CASE("like parts in lockstep cost the states of one") {
  CHECK(NaiveSpace(inLockstep(counters(6, 4), {{0, 1, 2, 3, 4, 5}})).states.size() == 5);
}
