#include <doctest/doctest.h>

#include "engine/ir/slice.hpp"
#include "engine/ir/symbolic.hpp"
#include "tests/systems/systems.hpp"

using namespace podproof::test;

TEST_CASE("a simplified expression has the value of the expression as it was written") {
  struct Written {
    NodeId id;
    std::vector<int> values;  // in each state
  };
  for (unsigned seed = 0; seed < 40; ++seed) {
    CAPTURE(seed);
    std::mt19937 random(seed);
    System system;
    std::vector<Valuation> states;
    for (Value i = 0; i < 48; ++i)
      states.push_back({Value(i % 2), Value(i / 2 % 2), Value(i / 4 % 3), Value(i / 12)});
    std::vector<Written> truths;
    std::vector<Written> numbers;
    const auto add = [&](bool isTruth, NodeId id, auto valueIn) {
      Written made{id, {}};
      for (std::size_t s = 0; s < states.size(); ++s) made.values.push_back(valueIn(s));
      if (isTruth) truths.push_back(made);
      numbers.push_back(made);
    };
    for (const NodeId constant : {0, 1, 2, 3})
      add(constant < 2, constant, [&](auto) { return constant; });
    for (const unsigned size : {2, 2, 3, 4}) {
      const std::size_t index = system.variables.size();
      add(size == 2, addVariable(system, size), [&](auto s) { return states[s][index]; });
    }

    Expressions& graph = system.expressions;
    for (int made = 0; made < 200; ++made) {
      const auto any = [&](const std::vector<Written>& all) { return all[random() % all.size()]; };
      const Written p = any(truths), q = any(truths), r = any(truths), x = any(numbers),
                    y = any(numbers);
      switch (random() % 8) {
        case 0: add(true, graph.negation(p.id), [&](auto s) { return !p.values[s]; }); break;
        case 1:
          add(true, graph.both(p.id, q.id), [&](auto s) { return p.values[s] & q.values[s]; });
          break;
        case 2:
          add(true, graph.either(p.id, q.id), [&](auto s) { return p.values[s] | q.values[s]; });
          break;
        case 3:
          add(true, graph.equal(x.id, y.id), [&](auto s) { return x.values[s] == y.values[s]; });
          break;
        case 4:
          add(true, graph.less(x.id, y.id), [&](auto s) { return x.values[s] < y.values[s]; });
          break;
        case 5:
          add(false, graph.increment(x.id, 3),
              [&](auto s) { return std::min(x.values[s] + 1, 3); });
          break;
        case 6:
          add(true, graph.choice(p.id, q.id, r.id),
              [&](auto s) { return (p.values[s] ? q : r).values[s]; });
          break;
        default:
          add(false, graph.choice(p.id, x.id, y.id),
              [&](auto s) { return (p.values[s] ? x : y).values[s]; });
      }
    }
    for (std::size_t s = 0; s < states.size(); ++s) {
      Evaluation value(graph, states[s]);
      for (const Written& written : numbers) {
        REQUIRE(value(written.id) == written.values[s]);
        REQUIRE((graph.possible(written.id) >> written.values[s] & 1U) == 1);
      }
    }
  }
}

TEST_CASE("only the first true branch assigns, and only it requires") {
  System system;
  const Tracing tracing(system.expressions);
  const Count x{Term(addVariable(system, 4))};
  Count result = 9;
  when(x == 0, [&] { result = 5; }).orWhen(x < 3, [&] {
    result = incremented(x, 2);
    require(x != 1);
  });
  const std::array expected{5, 2, 2, 9};
  for (Value i = 0; i < 4; ++i) {
    Evaluation value(system.expressions, {i});
    CHECK(value(result.id()) == expected[i]);
    CHECK(value(tracer().guard) == (i != 1));
  }
}

TEST_CASE("a path counts only if it runs, ends in the goal and, as a lasso, is fair") {
  System system = counters(2, 1);
  const Goal first{"", Goal::Kind::state, is(system, 0, 1)};
  CHECK(reaches(system, {{1, 0}}, first));
  CHECK_FALSE(reaches(system, {{1}}, first));
  CHECK_FALSE(reaches(system, {{0, 0}}, first));

  const Goal stuck{"", Goal::Kind::stuck, is(system, 1, 0)};
  CHECK_FALSE(reaches(system, {{0}, 1}, stuck));
  system.actions[1].fair = false;
  CHECK(reaches(system, {{0}, 1}, stuck));
  CHECK_FALSE(reaches(system, {{0}, 0}, stuck));
}

TEST_CASE("dropping constants keeps the states, and slicing keeps the distance to each goal") {
  int shrunk = 0;
  for (unsigned seed = 0; seed < 100; ++seed) {
    CAPTURE(seed);
    const System system = RandomSystem(seed, seed % 3).system;
    const System narrowed = withoutConstants(system);
    const System sliced = slice(system);
    const NaiveSpace whole(system);
    const NaiveSpace part(sliced);
    CHECK(NaiveSpace(narrowed).next == whole.next);
    shrunk += part.states.size() < whole.states.size() ? 1 : 0;
    for (std::size_t i = 0; i < system.goals.size(); ++i) {
      const auto expected = whole.distance(system.goals[i]);
      const auto actual = part.distance(sliced.goals[i]);
      // A cycle can close sooner in fewer variables.
      CHECK(actual.has_value() == expected.has_value());
      if (system.goals[i].kind != Goal::Kind::stuck) CHECK(actual == expected);
    }
  }
  CHECK(shrunk > 20);
}
