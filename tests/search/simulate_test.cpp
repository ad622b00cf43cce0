#include "engine/search/simulate.hpp"

#include <doctest/doctest.h>

#include "tests/systems/systems.hpp"

using namespace podproof::test;
using podproof::search::simulate;

TEST_CASE("random runs find what a small system can reach, and call nothing unreachable") {
  int found = 0;
  for (unsigned seed = 0; seed < 30; ++seed) {
    CAPTURE(seed);
    const System system = RandomSystem(seed, seed % 2).system;
    const NaiveSpace naive(system);
    const Outcome outcome = simulate(system, {.depth = 40, .runs = 700});
    for (std::size_t i = 0; i < system.goals.size(); ++i) {
      const Goal& goal = system.goals[i];
      const Outcome::Finding& finding = outcome.findings[i];
      CHECK((!finding.unreachable && !finding.clearTo));
      CHECK(finding.path.has_value() == (goal.kind != Goal::Kind::stuck && naive.distance(goal)));
      if (finding.path) CHECK(reaches(system, *finding.path, goal));
      found += finding.path ? 1 : 0;
    }
  }
  CHECK(found > 20);
}

TEST_CASE("a seed gives one path for any thread count, without the steps that do not matter") {
  System system = counters(6, 9);
  const NodeId apart = system.expressions.both(is(system, 0, 9), is(system, 1, 4));
  system.goals = {{"", Goal::Kind::state, system.expressions.both(apart, is(system, 2, 4))}};
  const auto pathOf = [&](unsigned threads, std::uint64_t seed) {
    return simulate(system, {.threads = threads, .runs = 20'000, .seed = seed}).findings[0].path;
  };
  CHECK(pathOf(1, 5).value_or(Path()).actions.size() == 17);
  CHECK(pathOf(1, 5) == pathOf(4, 5));
  CHECK(pathOf(1, 5) != pathOf(1, 6));
}

TEST_CASE("a run is no longer than the depth") {
  System system = counters(1, 9);
  system.goals = {{"", Goal::Kind::state, is(system, 0, 5)},
                  {"", Goal::Kind::step, never, {is(system, 0, 5)}}};
  const Outcome outcome = simulate(system, {.depth = 5, .runs = 1});
  CHECK(outcome.findings[0].path.has_value());
  CHECK_FALSE(outcome.findings[1].path.has_value());
  CHECK(outcome.cutoff == Cutoff::runs);
}
