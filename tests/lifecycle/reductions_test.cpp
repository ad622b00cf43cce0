// Whatever method gives a verdict, it is the verdict of the model with no reduction.
#include <fmt/core.h>

#include <algorithm>
#include <fstream>

#include "engine/reduce/dead_values.hpp"
#include "engine/reduce/lift.hpp"
#include "engine/reduce/lockstep.hpp"
#include "engine/search/explore.hpp"
#include "engine/smt/induction.hpp"
#include "jobs/check/obligation.hpp"
#include "jobs/check/passes.hpp"
#include "support/text.hpp"
#include "tests/lifecycle/configs.hpp"
#include "tests/lifecycle/draws.hpp"
#include "tests/setting.hpp"

using namespace podproof;
using namespace podproof::model;
using check::Recipe;
using check::Verdict;

namespace {

using Properties = std::vector<const Property*>;
using Names = std::vector<std::string>;

using test::setting;

Properties everyProperty() {
  Properties all;
  for (const Property& property : propertyTable()) all.push_back(&property);
  return all;
}

std::string describe(const Config& config) {
  return join({config.cluster.describe(), config.pod.describe(), config.bounds.describe()}, "; ");
}

/// One configuration, searched with no reduction.
class Unreduced {
 public:
  Unreduced(const Config& config, const Properties& properties, std::size_t megabytes)
      : run_(check::runJob({"", config, properties, reduce::allReductions()},
                           check::Engine::explicitStates, {.memory = megabytes << 20U})) {}

  bool isKnown() const { return run_.cutoff == ir::Cutoff::none; }
  const check::Result& of(const Property* property) const {
    return *std::ranges::find(run_.results, property, &check::Result::property);
  }

  Names brokenGuarantees() const {
    Names broken;
    for (const check::Result& result : run_.results) {
      if (result.property->standing == Standing::guarantee && result.verdict != Verdict::holds)
        broken.emplace_back(result.property->name);
    }
    return broken;
  }

  /// The properties whose goal is reached in just one of the model and `smaller`. With `side`, only
  /// those for which the model's answer is that.
  Names differences(const Properties& properties, const ir::System& smaller,
                    std::optional<bool> side = {}) const {
    const ir::Outcome outcome = search::explore(smaller, {});
    Names differing;
    for (std::size_t i = 0; i < properties.size(); ++i) {
      const bool reached = of(properties[i]).trace.has_value();
      if (reached == outcome.findings[i].unreachable && side.value_or(reached) == reached)
        differing.emplace_back(properties[i]->name);
    }
    return differing;
  }

 private:
  check::Run run_;
};

void checkDefaults(const Config& config, const Unreduced& truth) {
  for (const check::Result& result :
       check::runJob({"", config, everyProperty()}, check::Engine::explicitStates, {}).results) {
    INFO(std::string(result.property->name));
    const check::Result& expected = truth.of(result.property);
    CHECK(result.verdict == expected.verdict);
    if (result.trace && expected.trace && result.shortest && !result.trace->path.loop)
      CHECK(result.trace->path.actions.size() == expected.trace->path.actions.size());
  }
}

/// A model this small never gets as far as the other methods, so one of them is drawn.
void checkOneMethod(const Config& config, const Unreduced& truth, test::Draw& draw) {
  const Model model(config);
  const auto recipe = static_cast<Recipe>(draw.below(4));
  const bool liveness = recipe != Recipe::hurried && draw.oneIn(2);
  Properties properties = everyProperty();
  std::erase_if(properties, [&](const Property* p) { return (p->recurs != nullptr) != liveness; });
  if (liveness || draw.oneIn(2)) properties = {properties[draw.below(properties.size())]};
  INFO("recipe ", static_cast<int>(recipe), " for ", std::string(properties[0]->name));
  const std::optional<bool> side =
      recipe > Recipe::exact ? std::optional(recipe == Recipe::adding) : std::nullopt;
  CHECK(join(truth.differences(properties,
                               reduced(model, model.withGoals(properties), recipe).system, side),
             " ") == "");
}

void checkCases(const Config& config, const Unreduced& truth) {
  const Model model(config);
  const Properties properties = everyProperty();
  const ir::System whole = model.withGoals(properties);
  const std::vector<reduce::Group> faults = check::faultsApart(model);
  std::vector<bool> reached(properties.size());
  for (std::size_t i = 0; i < faults.size(); ++i) {
    const ir::Outcome outcome = search::explore(
        reduced(model, reduce::withOnly(whole, faults, i), Recipe::quick).system, {});
    for (std::size_t k = 0; k < reached.size(); ++k)
      reached[k] = reached[k] || !outcome.findings[k].unreachable;
  }
  for (std::size_t k = 0; k < reached.size() && !faults.empty(); ++k)
    CHECK_MESSAGE(reached[k] == truth.of(properties[k]).trace.has_value(),
                  std::string(properties[k]->name));
}

void checkInduction(const Config& config, const Unreduced& truth) {
  Properties properties = everyProperty();
  std::erase_if(properties, [](const Property* p) {
    return p->standing != Standing::guarantee || p->recurs != nullptr;
  });
  const check::Obligation obligation = check::lifecycleObligation(Model(config), properties);
  const smt::Induction induction = smt::induct(obligation.system, obligation.lemmas, {});
  for (std::size_t i = 0; i < properties.size(); ++i)
    CHECK_MESSAGE((induction.goals[i] || !truth.of(properties[i]).trace),
                  std::string(properties[i]->name));
}

/// False if the configuration is too large to search with no reduction.
bool checkAgainstTruth(Config config, unsigned seed) {
  INFO(describe(config));
  const Unreduced truth(config, everyProperty(), setting("PODPROOF_MEGABYTES", 200));
  if (!truth.isKnown()) return false;
  checkDefaults(config, truth);
  test::Draw draw(seed);
  checkOneMethod(config, truth, draw);
  if (seed % 5 == 0) checkCases(config, truth);
  if (seed % 25 == 0) checkInduction(config, truth);

  config.cluster = Cluster();
  static std::set<std::string> seen;
  if (!seen.insert(describe(config)).second) return true;
  const Properties guarantees = check::propertiesNamed(scenario::expandProperties({"guarantees"}));
  // It can be far larger than the drawn release. A cut-off fails the test, and spares the machine.
  const Unreduced reference(config, guarantees, 10'000);
  CHECK_MESSAGE(join(reference.brokenGuarantees(), " ") == "", "on reference");
  return true;
}

}  // namespace

TEST_CASE("drawn configurations get the verdicts of the model with no reduction" *
          doctest::test_suite("slow")) {
  const unsigned wanted = setting("PODPROOF_DRAWS", 20);
  unsigned compared = 0;
  unsigned tooLarge = 0;
  for (unsigned seed = setting("PODPROOF_SEED", 0); compared < wanted; ++seed) {
    CAPTURE(seed);
    const bool known = checkAgainstTruth(test::Draw(seed).config(), seed);
    ++(known ? compared : tooLarge);
    REQUIRE(tooLarge <= wanted);
  }
  fmt::print("{} configurations compared, each on {} properties; {} more were too large\n",
             compared, propertyTable().size(), tooLarge);
}

TEST_CASE("the cases on which a reduction once changed a verdict" * doctest::test_suite("slow")) {
  const std::string folder = TEST_DIR "/../data/cases/";
  std::vector<Config> configs;
  for (const char* name : {"static-deleted", "gated-deleted", "never-deleted"}) {
    const scenario::Scenario scenario = scenario::findScenario(folder + name + ".yaml");
    configs.push_back(
        {Cluster(name[0] == 'n' ? "1.25.3" : "reference"), scenario.pods.at(0), scenario.bounds});
  }
  std::ifstream lines(folder + "differing.jsonl");
  for (std::string line; std::getline(lines, line);) {
    line.replace(line.find(", \"differ\""), std::string::npos, "}");
    configs.push_back(scenario::readConfig(kube::parseDocuments("case", line).at(0)));
  }
  CHECK(configs.size() == 29);
  unsigned compared = 0;
  for (unsigned i = 0; i < configs.size(); ++i)
    compared += checkAgainstTruth(configs[i], i + 1) ? 1 : 0;
  fmt::print("{} of {} cases compared\n", compared, configs.size());
  CHECK(compared >= 15);
  CHECK(test::resultOf(configs[1], "deleted-pod-ends").verdict == Verdict::holds);
}

TEST_CASE("the methods for wide pods agree with the unreduced search, on two containers" *
          doctest::test_suite("slow")) {
  const char* pair = "{restartPolicy: Never, containers: [{name: a}, {name: b}]}";
  std::vector<std::pair<const char*, const char*>> cases{{"1.25.3", "delete"}};
  if (test::isThorough())
    cases.insert(cases.end(), {{"1.34.3", "eviction"}, {"reference", "eviction"}});
  for (const auto& [release, fault] : cases) {
    const Config config =
        test::configOf(release, pair, fmt::format("restarts: 0, faults: {}", fault));
    INFO(describe(config));
    const Properties properties = everyProperty();
    const Unreduced truth(config, properties, 4000);
    REQUIRE(truth.isKnown());
    checkInduction(config, truth);

    const Model model(config);
    const ir::System whole = model.withGoals(properties);
    const std::vector<reduce::Group> groups = check::likeSteps(model, {});
    const ir::System together = reduce::inLockstep(whole, groups);
    const ir::System smaller = reduced(model, together, Recipe::quick).system;
    const ir::Outcome outcome = search::explore(smaller, {});
    unsigned reachable = 0, found = 0;
    for (std::size_t i = 0; i < properties.size(); ++i) {
      INFO(std::string(properties[i]->name));
      const bool isReachable = truth.of(properties[i]).trace.has_value();
      const std::optional<ir::Path>& path = outcome.findings[i].path;
      const bool isFound =
          path &&
          reduce::unfolded(whole, groups, reduce::lifted(together, smaller, *path), whole.goals[i]);
      CHECK((isReachable || !isFound));
      reachable += isReachable ? 1 : 0;
      found += isFound ? 1 : 0;
    }
    fmt::print("{}: lockstep finds {} of {} goals\n", release, found, reachable);
    CHECK(found * 4 >= reachable * 3);
  }
}

TEST_CASE("an unsound reduction fails its side condition, and changes verdicts") {
  const Config config = test::configOf("1.34.3", test::never, "restarts: 0, faults: eviction");
  const Properties properties = everyProperty();
  const Unreduced truth(config, properties, 0);
  const ir::System system = Model(config).withGoals(properties);
  const auto indexOf = [&](std::string_view name) {
    return static_cast<std::uint32_t>(
        std::ranges::find(system.variables, name, &ir::Variable::name) - system.variables.begin());
  };
  const reduce::ControlGraph graph(system, {indexOf("kubelet.worker.round")});
  reduce::Relevance claim = relevanceIn(graph, false);
  confirm(graph, claim);
  CHECK(truth.differences(properties, forgetting(system, graph, claim)).empty());

  // As if nothing read the reason for a kill while the worker is idle.
  claim.live[0].reset(indexOf("kubelet.worker.kill.reason"));
  CHECK_THROWS_AS(confirm(graph, claim), std::logic_error);
  CHECK(!truth.differences(properties, forgetting(system, graph, claim)).empty());
}

TEST_CASE("a killed pod that an old kubelet keeps starting does not run out of container IDs") {
  const Config config = test::configOf("1.18", test::always, "restarts: 0, faults: eviction");
  CHECK(test::resultOf(config, "eventually-started").verdict == Verdict::holds);
}

TEST_CASE("no run uses up the container IDs, unless they come round" *
          doctest::test_suite("slow")) {
  for (unsigned seed = 0; seed < setting("PODPROOF_DRAWS", 30); ++seed) {
    Config config = test::Draw(seed).config();
    if (idsComeRound(config)) continue;
    INFO(describe(config));
    const int last = lastInstance(config);
    config.bounds.countLimit = last + 1;
    const Model model(config);
    ir::System system = model.system();
    {
      const ir::Tracing tracing(system.expressions);
      const Bool beyond = anyOf(model.before().node.containers,
                                [&](auto& truth) { return truth.instance == last + 1; });
      system.goals.push_back({"", ir::Goal::Kind::state, beyond.id()});
    }
    CHECK(
        search::explore(reduced(model, system, Recipe::quick).system, {}).findings[0].unreachable);
  }
}
