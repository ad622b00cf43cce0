// The two engines on the model itself.
#include <algorithm>

#include "engine/smt/bounded.hpp"
#include "tests/lifecycle/configs.hpp"
#include "tests/setting.hpp"

using namespace podproof;
using check::Engine;
using check::Verdict;

namespace {

std::size_t stepsOf(const check::Result& result) {
  return result.trace ? result.trace->path.actions.size() : SIZE_MAX;
}

}  // namespace

TEST_CASE("Z3 finds each scenario's first safety violation, in as few steps" *
          doctest::test_suite("slow")) {
  // Z3's time grows steeply with the depth.
  const std::size_t deepest = test::setting("PODPROOF_DEPTH", test::isThorough() ? 18 : 14);
  int found = 0;
  for (const scenario::Scenario& scenario : scenario::builtInScenarios()) {
    const auto bug = std::ranges::find_if(scenario.expectations, &scenario::Expectation::violated);
    const std::string& property = scenario.properties.front();
    if (bug == scenario.expectations.end() || model::propertyNamed(property).recurs != nullptr)
      continue;
    for (const model::PodShape& pod : scenario.pods) {
      INFO(scenario.name, ": ", pod.describe());
      const model::Config config{bug->cluster, pod, scenario.bounds};
      const std::size_t steps = stepsOf(test::resultOf(config, property));
      REQUIRE(steps <= smt::defaultDepth);
      if (steps > deepest) continue;
      const check::Result result =
          test::resultOf(config, property, Engine::z3, {.depth = smt::defaultDepth});
      CHECK(result.verdict == Verdict::violated);
      CHECK(stepsOf(result) == steps);
      ++found;
    }
  }
  CHECK(found >= 7);
}

TEST_CASE("the engines agree on every safety property, up to a depth" *
          doctest::test_suite("slow")) {
  constexpr std::size_t depth = 12;
  for (const char* release : {"1.17.2", "reference"}) {
    check::Job job{"test", test::configOf(release, test::never, "faults: [delete, eviction]")};
    for (const model::Property& property : model::propertyTable()) {
      if (property.recurs == nullptr) job.properties.push_back(&property);
    }
    const check::Run all = check::runJob(job, Engine::explicitStates, {});
    const check::Run bounded = check::runJob(job, Engine::z3, {.depth = depth});
    int traces = 0;
    for (std::size_t i = 0; i < job.properties.size(); ++i) {
      INFO(std::string(release), ": ", std::string(job.properties[i]->name));
      const std::size_t steps = stepsOf(all.results[i]);
      CHECK(stepsOf(bounded.results[i]) == (steps <= depth ? steps : SIZE_MAX));
      if (steps > depth) CHECK(bounded.results[i].verdict != Verdict::holds);
      traces += steps <= depth ? 1 : 0;
    }
    CHECK(traces > 3);
  }
}
