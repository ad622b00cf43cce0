#include "jobs/check/obligation.hpp"

#include <algorithm>
#include <map>
#include <set>

#include "engine/ir/slice.hpp"
#include "engine/search/simulate.hpp"
#include "model/model.hpp"
#include "proofs/lemmas.hpp"

namespace podproof::check {
namespace {

constexpr std::size_t sampleBatches = 2;

/// The lemmas ride along as further goals, so that the passes rewrite them too.
void addWrittenLemmas(const model::Model& model, Obligation& obligation) {
  const model::Config& m = model.config();
  ir::System& system = obligation.system;
  std::map<std::string_view, std::vector<std::size_t>> users;
  std::vector<proofs::Lemma> lemmas;
  for (std::size_t goal = 0; goal < system.goals.size(); ++goal) {
    const auto theorem =
        std::ranges::find(proofs::theorems(), system.goals[goal].name, &proofs::Theorem::guarantee);
    if (theorem == proofs::theorems().end()) continue;
    for (const proofs::Lemma& lemma : theorem->lemmas) {
      if (!users.contains(lemma.name)) lemmas.push_back(lemma);
      users[lemma.name].push_back(goal);
    }
  }
  const ir::Tracing tracing(system.expressions);
  for (const proofs::Lemma& lemma : lemmas) {
    const auto add = [&](const std::string& name, const ir::Bool& holds) {
      system.goals.push_back({name, ir::Goal::Kind::state, holds.id()});
      obligation.written.push_back({lemma.meaning, users[lemma.name]});
    };
    if (lemma.ofPod != nullptr) {
      add(std::string(lemma.name), lemma.ofPod(m, model.before()));
      continue;
    }
    for (const std::size_t i : m.all())
      add(model::named(m, lemma.name, i), lemma.ofContainer(m, model.before(), i));
  }
}

std::vector<std::vector<std::uint32_t>> groupsIn(const ir::System& system,
                                                 const model::Model& model) {
  const ir::System& whole = model.system();
  std::vector<std::vector<std::uint32_t>> groups;
  for (const std::vector<ir::NodeId>& terms :
       proofs::routineGroups(model.config(), model.before())) {
    std::vector<std::uint32_t>& group = groups.emplace_back();
    for (const ir::NodeId term : terms) {
      const auto kept = std::ranges::find(
          system.variables, whole.variables[whole.expressions[term].a].name, &ir::Variable::name);
      if (kept != system.variables.end())
        group.push_back(static_cast<std::uint32_t>(kept - system.variables.begin()));
    }
  }
  return groups;
}

}  // namespace

Obligation lifecycleObligation(const model::Model& model,
                               const std::vector<const model::Property*>& properties) {
  Obligation obligation{model.config().pod.describe(), model.withGoals(properties)};
  addWrittenLemmas(model, obligation);
  ir::System& system = obligation.system;
  system = ir::slice(system);
  for (std::size_t i = properties.size(); i < system.goals.size(); ++i)
    obligation.lemmas.push_back({system.goals[i].name, system.goals[i].condition});
  system.goals.resize(properties.size());
  inferLemmas(obligation, groupsIn(system, model));
  return obligation;
}

void inferLemmas(Obligation& obligation, const std::vector<std::vector<std::uint32_t>>& groups) {
  ir::System& system = obligation.system;
  ir::Expressions& graph = system.expressions;
  const std::vector<ir::Valuation> samples = search::sampleStates(system, sampleBatches);
  const std::vector<ir::NodeId> nodes = system.variableNodes();
  std::set<std::pair<std::uint32_t, std::uint32_t>> pairs;
  for (const std::vector<std::uint32_t>& group : groups) {
    for (const std::uint32_t a : group) {
      for (const std::uint32_t b : group) {
        if (a < b) pairs.emplace(a, b);
      }
    }
  }
  const auto text = [&](std::uint32_t index, ir::NodeId value) {
    const ir::Variable& variable = system.variables[index];
    return variable.name + " = " + variable.text(value);
  };
  for (const auto& [a, b] : pairs) {
    std::array<ir::ValueSet, ir::valueLimit> seen{};
    for (const ir::Valuation& sample : samples) seen[sample[a]] |= ir::ValueSet{1} << sample[b];
    for (ir::NodeId x = 0; x < system.variables[a].size; ++x) {
      for (ir::NodeId y = 0; y < system.variables[b].size; ++y) {
        if ((seen[x] >> y & 1U) != 0) continue;
        const ir::NodeId both = graph.both(graph.equal(nodes[a], x), graph.equal(nodes[b], y));
        if (both != ir::never)
          obligation.lemmas.push_back(
              {"never " + text(a, x) + " with " + text(b, y), graph.negation(both)});
      }
    }
  }
}

}  // namespace podproof::check
