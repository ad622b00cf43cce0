#include <doctest/doctest.h>

#include "jobs/check/diagnosis.hpp"
#include "jobs/check/variants.hpp"
#include "jobs/compare/watch.hpp"

namespace podproof::compare {
namespace {

using namespace model;

Config configOf(const char* release, const std::vector<Fault>& faults) {
  Config config{Cluster(release), {Policy::Never, {{"app"}}}, {0, {}, 1}};
  for (const Fault fault : faults) config.bounds.faults[fault] = {};
  return config;
}

Machine languageOf(const Config& config, const reduce::Reductions& without = {}) {
  Effort effort;
  return determinized(watch(Model(config), without, {}, effort), {});
}

TEST_CASE("the reductions change no sequence") {
  for (const char* release : {"1.25", "1.34"}) {
    INFO(std::string(release));
    const Config config = configOf(release, {Fault::nodeDeleted});
    const Machine reduced = languageOf(config);
    const Machine plain = languageOf(config, reduce::allReductions());
    CHECK(onlyIn(reduced, plain, {}).empty());
    CHECK(onlyIn(plain, reduced, {}).empty());
  }
}

TEST_CASE("a search that follows a difference finds it on one side only") {
  const Config older = configOf("1.25", {Fault::gracefulDelete});
  const Config newer = configOf("1.27", {Fault::gracefulDelete});
  const View& view = viewTable().front();
  const auto phases = [&](const Config& config) {
    return determinized(relabelled(languageOf(config), view.projection(config)), {});
  };
  const std::vector<Sequence> differences = onlyIn(phases(older), phases(newer), {});
  REQUIRE(!differences.empty());
  for (const Sequence& sequence : differences) {
    CHECK(runsShowing(Model(older), view, sequence, true, {})
              .withOnly.contains(Fault::gracefulDelete));
    CHECK(!runsShowing(Model(newer), view, sequence, false, {}).any);
  }
}

TEST_CASE("a minimal subset keeps just the items that are needed together") {
  const auto hasBoth = [](const std::vector<int>& items) {
    return std::ranges::count(items, 2) + std::ranges::count(items, 7) == 2;
  };
  CHECK(check::minimalSubset<int>({1, 2, 3, 4, 5, 6, 7, 8, 9}, hasBoth) == std::vector{2, 7});
  CHECK(check::minimalSubset<int>({1, 2, 3}, [](const auto&) { return true; }).empty());
}

TEST_CASE("a diagnosis that is cut off claims nothing") {
  const check::Run run = check::runJob(
      {"", configOf("1.34", {Fault::eviction}), {&propertyNamed("terminal-phase-immutable")}},
      check::Engine::explicitStates, {});
  REQUIRE(run.results[0].trace);
  const std::atomic<bool> interrupted = true;
  const check::Diagnosis found =
      check::diagnose(*run.results[0].trace, {.interrupted = &interrupted});
  CHECK(found.cutoff == ir::Cutoff::interrupt);
  CHECK((!found.faults && !found.fixed && !found.laterReleasesFail));
}

}  // namespace
}  // namespace podproof::compare
