#include "engine/search/guided.hpp"

#include <doctest/doctest.h>

#include <set>

#include "tests/systems/systems.hpp"

using namespace podproof;
using namespace podproof::search;

namespace {

/// Variable 0 has to go through `wanted`, and change in no other way.
struct Values : Guide {
  Values(const ir::System& system, std::vector<ir::Value> values)
      : layout(system), wanted(std::move(values)) {}

  Way judge(const Attempt& attempt) override {
    const ir::Value value = layout.read(attempt.to, 0);
    if (value == wanted[attempt.mark]) return Way::stays;
    return value == wanted[attempt.mark + 1] ? Way::advances : Way::astray;
  }

  Layout layout;
  std::vector<ir::Value> wanted;
};

/// Action 0 is free and the others are costly.
Guided follow(const ir::System& system, const std::vector<ir::Value>& wanted, int spare,
              const Effort& effort = {}) {
  const auto movesOf = [&](std::uint32_t first, std::uint32_t end) {
    std::vector<std::uint32_t> steps;
    for (std::uint32_t i = first; i < end; ++i) steps.push_back(i);
    return Moves{steps,
                 Kernel(system, {system.actions.begin() + first, system.actions.begin() + end},
                        std::vector<ir::NodeId>())};
  };
  Values guide(system, wanted);
  return searchGuided(
      {guide.layout.pack(system.initial()), movesOf(0, 1), movesOf(1, system.actions.size()),
       wanted.size() - 1, SIZE_MAX, spare, effort},
      guide, {});
}

/// The least cost of each mark that can be reached, a state at a time.
std::vector<int> naiveCosts(const ir::System& system, const std::vector<ir::Value>& wanted) {
  std::set<std::tuple<int, std::size_t, ir::Valuation>> open{{0, 0, system.initial()}};
  std::set<std::pair<std::size_t, ir::Valuation>> done;
  std::vector<int> costs;
  while (!open.empty()) {
    const auto [cost, mark, state] = open.extract(open.begin()).value();
    if (!done.emplace(mark, state).second) continue;
    if (mark == costs.size()) costs.push_back(cost);
    for (std::size_t i = 0; i < system.actions.size() && mark + 1 < wanted.size(); ++i) {
      const auto next = ir::Evaluation(system.expressions, state).after(system.actions[i]);
      for (const std::size_t at : {mark, mark + 1}) {
        if (next && (*next)[0] == wanted[at]) open.emplace(cost + (i > 0 ? 1 : 0), at, *next);
      }
    }
  }
  return costs;
}

}  // namespace

TEST_CASE("a guided search pays only as much as it is allowed to") {
  // The first counter can rise only once the second, which is costly, stands at 2.
  ir::System system = test::counters(2, 2);
  system.actions[0].guard =
      system.expressions.both(system.actions[0].guard, test::is(system, 1, 2));
  CHECK(follow(system, {0, 1, 2}, 1).reached == 0);
  const Guided found = follow(system, {0, 1, 2}, 2);
  CHECK(found.steps == std::vector<std::uint32_t>{1, 1, 0, 0});
  CHECK(found.standing == std::vector<std::uint32_t>{0, 0, 0, 1});
}

TEST_CASE("a guided search gets as far as a naive one, at the same cost") {
  std::size_t marks = 0;
  for (unsigned seed = 0; seed < 200; ++seed) {
    INFO("seed ", seed);
    const ir::System system = test::RandomSystem(seed, 0).system;
    std::mt19937 random(seed);
    std::vector<ir::Value> wanted{system.initial()[0]};
    const unsigned size = system.variables[0].size;
    while (wanted.size() < 5) wanted.push_back((wanted.back() + 1 + random() % (size - 1)) % size);

    const std::vector<int> costs = naiveCosts(system, wanted);
    const Guided found = follow(system, wanted, 100);
    REQUIRE(found.reached + 1 == costs.size());
    CHECK(std::ranges::count_if(found.steps, [](auto step) { return step > 0; }) == costs.back());
    CHECK(ir::run(system, found.steps).back()[0] == wanted[found.reached]);
    marks += found.reached;
  }
  CHECK(marks > 50);
}

TEST_CASE("a search with less effort finds real runs, and says when it can have missed one") {
  std::size_t cutShort = 0;
  for (unsigned seed = 0; seed < 200; ++seed) {
    INFO("seed ", seed);
    const ir::System system = test::RandomSystem(seed, 0).system;
    const unsigned size = system.variables[0].size;
    std::vector<ir::Value> wanted{system.initial()[0]};
    while (wanted.size() < 5) wanted.push_back((wanted.back() + 1) % size);

    const std::size_t furthest = naiveCosts(system, wanted).size() - 1;
    for (const Effort& effort : {Effort{.patience = 16}, Effort{.breadth = 1}}) {
      const Guided found = follow(system, wanted, 100, effort);
      CHECK(ir::run(system, found.steps).back()[0] == wanted[found.reached]);
      CHECK((found.reached == furthest || found.cutShort));
      cutShort += found.cutShort ? 1 : 0;
    }
  }
  CHECK(cutShort > 10);
}

TEST_CASE("a narrow search does not try every combination") {
  // The first counter can rise only once the last stands at 3.
  ir::System system = test::counters(12, 3);
  system.actions[0].guard =
      system.expressions.both(system.actions[0].guard, test::is(system, 11, 3));
  const Guided whole = follow(system, {0, 1}, 100, {.mostCost = 2});
  CHECK(whole.reached == 0);
  CHECK(follow(system, {0, 1}, 100, {.breadth = 1}).reached == 1);

  system.actions[0].guard = ir::never;
  CHECK(follow(system, {0, 1}, 10, {.breadth = 1}).states * 4 < follow(system, {0, 1}, 10).states);
}
