#include <doctest/doctest.h>

#include <set>

#include "engine/search/explore.hpp"
#include "engine/search/kernel.hpp"
#include "engine/search/observe.hpp"
#include "tests/systems/systems.hpp"

using namespace podproof::test;
using namespace podproof::search;

namespace {

/// One goal of each kind, none of which can be reached.
System withoutWayOut(System system) {
  const NodeId done = is(system, 0, system.variables[0].size - 1);
  system.goals = {{"", Goal::Kind::state, never},
                  {"", Goal::Kind::step, never, std::vector(system.actions.size(), never)},
                  {"", Goal::Kind::stuck, system.expressions.negation(done)}};
  return system;
}

}  // namespace

TEST_CASE("three counters to 3 have 64 states and 144 transitions, and end after 9 steps") {
  const Outcome outcome = explore(withoutWayOut(counters(3, 3)), {});
  CHECK(outcome.states == 64);
  CHECK(outcome.transitions == 144);
  CHECK(outcome.depth == 9);
  CHECK(outcome.fired == std::vector{true, true, true});
  CHECK(std::ranges::all_of(outcome.findings, &Outcome::Finding::unreachable));
}

TEST_CASE("a counter that need not rise can stay at 0") {
  System system = withoutWayOut(counters(2, 2));
  system.actions[0].fair = false;
  CHECK(explore(system, {}).findings[2].path == Path{{1, 1}, 2});
}

TEST_CASE("a batch gives the naive evaluator's successors and conditions, in any width") {
  std::set<std::size_t> widths;
  for (unsigned seed = 0; seed < 48; ++seed) {
    CAPTURE(seed);
    const System system = RandomSystem(seed, seed % 4 * 11).system;
    const Layout layout(system);
    widths.insert(layout.words());
    const Kernel kernel(system, system.actions, std::vector{system.goals[1].condition});
    Batch batch(kernel);
    std::mt19937 random(seed);
    for (const std::size_t count : {batchSize, std::size_t{65}, std::size_t{1}}) {
      std::vector<Word> rows;
      std::vector<std::uint8_t> lanes;
      std::set<std::tuple<std::size_t, std::size_t, Valuation>> expected, actual;
      for (std::size_t lane = 0; lane < count; ++lane) {
        Valuation state;
        for (const Variable& variable : system.variables) state.push_back(random() % variable.size);
        std::ranges::copy(layout.pack(state), std::back_inserter(rows));
        Evaluation value(system.expressions, state);
        if (value(system.goals[1].condition) != 0) lanes.push_back(lane);
        for (std::size_t rule = 0; rule < system.actions.size(); ++rule) {
          const Valuation next = value.after(system.actions[rule]).value_or(state);
          if (next != state) expected.emplace(lane, rule, next);
        }
      }
      batch.load(rows.data(), count);
      CHECK(std::ranges::equal(batch.where(0), lanes));
      batch.expand();
      for (std::size_t row = 0; row < batch.rows(); ++row)
        actual.emplace(batch.laneOf(row), batch.ruleOf(row), layout.unpack(batch.row(row)));
      CHECK(batch.rows() == expected.size());
      CHECK(actual == expected);
    }
  }
  CHECK(widths.size() >= 4);
}

TEST_CASE("states, shortest paths and fair lassos are those of the naive search") {
  int deep = 0, cycles = 0, unreachable = 0;
  for (unsigned seed = 0; seed < 200; ++seed) {
    CAPTURE(seed);
    const System system = RandomSystem(seed, seed % 5 == 0 ? 25 : 0).system;
    const NaiveSpace naive(system);
    const Outcome outcome = explore(system, {});
    CHECK(outcome.states == naive.states.size());
    CHECK(outcome.transitions == naive.transitions);
    for (std::size_t i = 0; i < system.goals.size(); ++i) {
      const Outcome::Finding& finding = outcome.findings[i];
      const std::optional<std::size_t> distance = naive.distance(system.goals[i]);
      CHECK(finding.unreachable == !distance);
      CHECK(finding.path.has_value() == distance.has_value());
      unreachable += finding.unreachable ? 1 : 0;
      if (!finding.path) continue;
      const Path& path = *finding.path;
      CHECK(path.loop.value_or(path.actions.size()) == distance);
      CHECK(reaches(system, path, system.goals[i]));
      deep += distance > 2 ? 1 : 0;
      cycles += path.loop && path.loop < path.actions.size() ? 1 : 0;
    }
  }
  CHECK(deep > 20);
  CHECK(cycles > 20);
  CHECK(unreachable > 20);
}

TEST_CASE("1, 2 and 5 threads give the same traces") {
  // Levels of up to 18,000 states, so that every thread gets work.
  System system = counters(6, 7, false);
  NodeId far = always;
  for (std::uint32_t i = 0; i < 4; ++i) far = system.expressions.both(far, is(system, i, 5));
  for (Action& action : system.actions) action.fair = &action != &system.actions[0];
  system.goals = {{"", Goal::Kind::state, far}, {"", Goal::Kind::stuck, is(system, 0, 3)}};
  const Outcome one = explore(system, {.threads = 1});
  CHECK(one.states == 262'144);
  CHECK(one.findings[0].path.value_or(Path{}).actions.size() == 20);
  CHECK(one.findings[1].path.value_or(Path{}).loop == 38);
  for (const unsigned threads : {2, 5}) {
    const Outcome many = explore(system, {.threads = threads});
    CHECK(many.states == one.states);
    CHECK(many.transitions == one.transitions);
    CHECK(many.findings[0].path == one.findings[0].path);
    CHECK(many.findings[1].path == one.findings[1].path);
  }
}

TEST_CASE("a search that is cut off calls nothing unreachable") {
  std::atomic<bool> interrupted = false;
  Limits limits;
  Cutoff expected = Cutoff::none;
  SUBCASE("depth") { limits.depth = 4, expected = Cutoff::depth; }
  SUBCASE("states") { limits.states = 100, expected = Cutoff::states; }
  SUBCASE("time") { limits.deadline = Limits::Clock::now(), expected = Cutoff::time; }
  SUBCASE("memory") { limits.memory = 1 << 20, expected = Cutoff::memory; }
  SUBCASE("interrupt") {
    limits.interrupted = &interrupted;
    limits.progress = [&](std::size_t depth, std::size_t) { interrupted = depth >= 10; };
    expected = Cutoff::interrupt;
  }
  const Outcome outcome = explore(withoutWayOut(counters(6, 7)), limits);
  CHECK(outcome.cutoff == expected);
  CHECK(outcome.fired.empty());
  CHECK(std::ranges::none_of(outcome.findings, &Outcome::Finding::unreachable));
}

TEST_CASE("a depth limit finds exactly the paths that fit, and clears no more than it saw") {
  for (unsigned seed = 0; seed < 60; ++seed) {
    CAPTURE(seed);
    const System system = RandomSystem(seed, 0).system;
    const NaiveSpace naive(system);
    const std::size_t depth = seed % 4;
    const Outcome outcome = explore(system, {.depth = depth});
    for (const std::size_t i : {0, 2, 4}) {
      const std::size_t distance = naive.distance(system.goals[i]).value_or(SIZE_MAX);
      const Outcome::Finding& finding = outcome.findings[i];
      CHECK(finding.path.has_value() == (distance <= depth));
      if (finding.clearTo) CHECK(*finding.clearTo < distance);
      if (finding.unreachable) CHECK(distance == SIZE_MAX);
    }
  }
}

TEST_CASE("observations are the projections of the reachable states") {
  for (unsigned seed = 0; seed < 40; ++seed) {
    CAPTURE(seed);
    System system = RandomSystem(seed, 2).system;
    std::vector<Goal> observations;
    for (const Action& action : system.actions) {
      if (!action.assignments.empty())
        observations.push_back({"",
                                Goal::Kind::observed,
                                action.guard,
                                {action.assignments.back().value, system.goals[1].condition}});
    }
    std::set<Valuation> expected;
    const NaiveSpace naive(system);
    for (const Valuation& state : naive.states) {
      Evaluation value(system.expressions, state);
      for (const Goal& goal : observations) {
        if (value(goal.condition) != 0)
          expected.insert({value(goal.onAction[0]), value(goal.onAction[1])});
      }
    }
    system.goals = observations;
    CHECK(std::ranges::equal(observe(system, {}).rows, expected));
  }
}
