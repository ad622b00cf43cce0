#include "engine/smt/induction.hpp"

#include <doctest/doctest.h>

#include "tests/systems/systems.hpp"

using namespace podproof::test;
using podproof::smt::induct;

namespace {

System safetyOnly(System system) {
  std::erase_if(system.goals, [](const Goal& goal) { return goal.kind == Goal::Kind::stuck; });
  return system;
}

NodeId anyOfThese(System& system, const std::vector<Valuation>& states) {
  NodeId any = never;
  for (const Valuation& state : states) {
    NodeId all = always;
    for (std::uint32_t i = 0; i < state.size(); ++i)
      all = system.expressions.both(all, is(system, i, state[i]));
    any = system.expressions.either(any, all);
  }
  return any;
}

}  // namespace

TEST_CASE("what induction proves is true, and the reachable set as a lemma proves all that is") {
  int proved = 0, tooWeak = 0;
  for (unsigned seed = 0; seed < 40; ++seed) {
    CAPTURE(seed);
    System system = safetyOnly(RandomSystem(seed, 0).system);
    const NaiveSpace naive(system);
    std::vector<Lemma> lemmas;
    for (std::uint32_t i = 0; i < system.variables.size(); ++i)
      lemmas.push_back({"", system.expressions.negation(is(system, i, 1))});
    const auto weak = induct(system, lemmas, {});
    lemmas.push_back({"", anyOfThese(system, naive.states)});
    const auto strong = induct(system, lemmas, {});

    for (std::size_t i = 0; i < lemmas.size(); ++i) {
      const Goal broken{"", Goal::Kind::state, system.expressions.negation(lemmas[i].holds)};
      CHECK(strong.lemmas[i].has_value() == naive.distance(broken).has_value());
    }
    for (std::size_t i = 0; i < system.goals.size(); ++i) {
      const bool reachable = naive.distance(system.goals[i]).has_value();
      CHECK(strong.goals[i].has_value() == reachable);
      CHECK((weak.goals[i].has_value() || !reachable));
      proved += weak.goals[i] ? 0 : 1;
      tooWeak += weak.goals[i] && !reachable ? 1 : 0;
    }
  }
  CHECK(proved > 5);
  CHECK(tooWeak > 5);
}

TEST_CASE("a refutation has the action and both states, and a cut-off induction says so") {
  System system = counters(2, 3);
  system.goals = {{"", Goal::Kind::state, is(system, 1, 3)}};
  const auto refutation = induct(system, {}, {}).goals[0].value_or(podproof::smt::Refutation());
  REQUIRE(refutation.action == 1);
  CHECK(refutation.before[1] == 2);
  CHECK(refutation.after[1] == 3);
  CHECK(induct(system, {}, {.deadline = Limits::Clock::now()}).cutoff == Cutoff::time);
}
