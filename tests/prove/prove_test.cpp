#include "jobs/prove/prove.hpp"

#include <doctest/doctest.h>

#include <random>
#include <set>

#include "engine/ir/evaluate.hpp"
#include "engine/search/simulate.hpp"
#include "jobs/check/obligation.hpp"
#include "jobs/prove/any_size.hpp"
#include "model/kubelet/kubelet_pods.hpp"
#include "proofs/lemmas.hpp"

using namespace podproof;
using namespace podproof::model;

namespace {

std::string withoutContainer(const std::string& name) { return name.substr(0, name.find('[')); }

Sym<Phase> phaseUnder(ir::Folds* folds, const Config& m,
                      const std::vector<ContainerStatus>& entries, bool stopped) {
  ir::tracer().folds = folds;
  Sym<Phase> phase = phaseBy(phaseRules(m, entries, stopped, false));
  ir::tracer().folds = nullptr;
  return phase;
}

}  // namespace

TEST_CASE(
    "no lemma is vacuous: each holds in real states, and rules out some a small change away") {
  std::vector<const Property*> properties;
  std::set<std::string> vacuous;
  for (const proofs::Theorem& theorem : proofs::theorems()) {
    properties.push_back(&propertyNamed(theorem.guarantee));
    for (const proofs::Lemma& lemma : theorem.lemmas) vacuous.emplace(lemma.name);
  }
  CHECK(vacuous.size() > 30);
  std::mt19937 random(1);
  // The widest pod, the one with probes, and one with bounds, as `check` proves it.
  for (const Config& config : {prove::unboundedConfig({}, proofs::provedPods()[3]),
                               prove::unboundedConfig({}, proofs::provedPods()[2]),
                               Config{{}, proofs::provedPods()[2], {1}}}) {
    const Model model(config);
    const check::Obligation obligation = check::lifecycleObligation(model, properties);
    const ir::System& system = obligation.system;
    const std::vector<ir::Valuation> samples = search::sampleStates(system, 1);
    for (std::size_t i = 0; i < obligation.written.size(); ++i) {
      const ir::Lemma& lemma = obligation.lemmas[i];
      std::vector<std::uint32_t> read;
      for (const ir::NodeId id : system.expressions.cone(std::vector{lemma.holds})) {
        if (system.expressions[id].op == ir::Op::variable) read.push_back(system.expressions[id].a);
      }
      for (int tries = 0;
           tries < 5000 && !read.empty() && vacuous.contains(withoutContainer(lemma.name));
           ++tries) {
        ir::Valuation state = samples[random() % samples.size()];
        REQUIRE_MESSAGE(ir::Evaluation(system.expressions, state)(lemma.holds) == 1, lemma.name);
        const std::uint32_t changed = read[random() % read.size()];
        state[changed] = random() % system.variables[changed].size;
        if (ir::Evaluation(system.expressions, state)(lemma.holds) == 0)
          vacuous.erase(withoutContainer(lemma.name));
      }
    }
  }
  for (const std::string& name : vacuous) FAIL_CHECK(name);
}

TEST_CASE("some pod breaks a claim about a phase table with a planted bug") {
  const auto breaks = [](std::size_t claim, const prove::TableMutation& mutate) {
    const ir::System system = prove::anySizeObligation({}, {Policy::Never}, mutate).system;
    return search::simulate(system, {.runs = 2000}).findings[claim].path.has_value();
  };
  CHECK(breaks(0, [](auto& rules) { rules.pop_back(); }));
  CHECK(breaks(1, [](auto& rules) { rules.back().phase = Phase::Succeeded; }));
  CHECK_FALSE(breaks(0, {}));
  CHECK_FALSE(breaks(1, {}));
}

TEST_CASE("the phase of a pod is that of its containers folded in one at a time") {
  std::mt19937 random(1);
  std::set<Phase> phases;
  for (int tries = 0; tries < 3000; ++tries) {
    Config m{{}, {static_cast<Policy>(random() % 3)}};
    const bool stopped = random() % 2 == 0;
    std::vector<ContainerStatus> entries;
    ir::Folds folds;
    for (unsigned left = 1 + random() % 5; left > 0; --left) {
      const ContainerShape shape{"c", static_cast<Role>(random() % 3)};
      const ContainerStatus entry{static_cast<Shown>(random() % 4 / 3 == 0 ? 3 : random() % 6),
                                  static_cast<Exit>(random() % 3),
                                  static_cast<Exit>(random() % 3),
                                  0,
                                  0,
                                  false,
                                  random() % 2 == 0};
      m.pod.containers.push_back(shape);
      entries.push_back(entry);
      folds = {folds.outputs};
      phaseUnder(&folds, {{}, {m.pod.policy, {shape}}}, {entry}, stopped);
    }
    folds = {folds.outputs};
    const Phase whole = phaseUnder(nullptr, m, entries, stopped).value();
    REQUIRE(phaseUnder(&folds, {{}, {m.pod.policy}}, {}, stopped).value() == whole);
    phases.insert(whole);
  }
  CHECK(phases.size() == 4);
}
