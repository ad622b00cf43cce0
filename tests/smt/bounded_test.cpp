#include "engine/smt/bounded.hpp"

#include <doctest/doctest.h>

#include "tests/systems/systems.hpp"

using namespace podproof::test;
using podproof::smt::searchBounded;

TEST_CASE("Z3 finds the naive search's shortest paths, and calls nothing unreachable") {
  constexpr std::size_t depth = 5;
  int found = 0, clear = 0;
  for (unsigned seed = 0; seed < 60; ++seed) {
    CAPTURE(seed);
    const System system = RandomSystem(seed, seed % 2).system;
    const NaiveSpace naive(system);
    const Outcome outcome = searchBounded(system, {.depth = depth});
    for (std::size_t i = 0; i < system.goals.size(); ++i) {
      const Goal& goal = system.goals[i];
      const Outcome::Finding& finding = outcome.findings[i];
      CHECK_FALSE(finding.unreachable);
      if (goal.kind == Goal::Kind::stuck) {
        CHECK((!finding.path && !finding.clearTo));
      } else if (finding.path) {
        found += finding.path->actions.size() > 1 ? 1 : 0;
        CHECK(finding.path->actions.size() == naive.distance(goal));
        CHECK(reaches(system, *finding.path, goal));
      } else {
        ++clear;
        CHECK(naive.distance(goal).value_or(SIZE_MAX) > depth);
        CHECK(finding.clearTo == depth);
      }
    }
  }
  CHECK(found > 10);
  CHECK(clear > 10);
}

TEST_CASE("independent actions can all be taken, and one that enables another can come first") {
  System system = counters(3, 2);
  Expressions& graph = system.expressions;
  system.actions[0].guard = graph.both(system.actions[0].guard, is(system, 2, 1));
  system.goals = {{"", Goal::Kind::state,
                   graph.both(is(system, 0, 2), graph.both(is(system, 1, 2), is(system, 2, 2)))}};
  const Path path = searchBounded(system, {.depth = 8}).findings[0].path.value_or(Path{});
  CHECK(path.actions.size() == 6);
  CHECK(reaches(system, path, system.goals[0]));
}

TEST_CASE("Z3 says which limit stopped it") {
  System system = counters(2, 3);
  system.goals = {{"", Goal::Kind::state, is(system, 0, 3)}};
  const std::atomic<bool> interrupted = true;
  CHECK(searchBounded(system, {.depth = 2}).cutoff == Cutoff::depth);
  CHECK(searchBounded(system, {.deadline = Limits::Clock::now()}).cutoff == Cutoff::time);
  CHECK(searchBounded(system, {.interrupted = &interrupted}).cutoff == Cutoff::interrupt);
}
