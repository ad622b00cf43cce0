#include "jobs/check/observed.hpp"

#include <algorithm>

#include "jobs/check/beliefs.hpp"
#include "kube/document.hpp"
#include "support/text.hpp"

namespace podproof::check {
namespace {

using kube::Value;

ir::Value valueOf(const ir::Variable& variable, const Value& given) {
  if (variable.labels.empty())
    return static_cast<ir::Value>(given.required().integer(0, ir::valueLimit - 1).value_or(0));
  const auto found = std::ranges::find(variable.labels, given.required().text());
  if (found == variable.labels.end())
    given.fail("is no value of this variable; valid choices: " + join(variable.labels, ", "));
  return static_cast<ir::Value>(found - variable.labels.begin());
}

/// Model 1 had one flag for a healthy container that a probe has failed.
std::string todaysName(std::string name) {
  constexpr std::string_view old = ".misjudged";
  if (name.ends_with(old)) name.replace(name.size() - old.size(), old.size(), ".stoppedAlone");
  return name;
}

model::State stateOf(const model::Model& model, const Value& values, bool forWitness) {
  const std::vector<ir::Variable>& variables = model.system().variables;
  ir::Valuation valuation = model.system().initial();
  for (const std::string& name : values.keys()) {
    const auto found = std::ranges::find(variables, todaysName(name), &ir::Variable::name);
    if (found == variables.end()) values[name].fail("is no variable of the trace's model");
    valuation[static_cast<std::size_t>(found - variables.begin())] = valueOf(*found, values[name]);
  }
  // What cannot be seen from outside must not be what decides.
  model::State state = model.stateOf(valuation);
  state.manager.cache.status = state.api.status;
  for (const std::size_t i : model.config().all()) {
    if (!values[model::named(model.config(), "node.containers", i) + ".runLost"].present())
      state.node.containers[i].runLost = state.node.lostRecord;
  }
  state.controller.countsAvailable = !forWitness;
  return state;
}

}  // namespace

std::vector<std::size_t> judgeObserved(const StoredTrace& trace, const std::string& path) {
  const std::vector<Value> documents = kube::readDocuments(path);
  if (documents.size() != 1) throw InputError(printable(path) + ": needs exactly one document");
  const Value version = documents[0]["version"].required();
  if (version.integer(1, INT32_MAX) != 1)
    version.fail("needs a newer podproof; this one reads version 1");

  const model::Model model(trace.config);
  const Belief* belief = asBelief(*trace.property);
  const auto withFormula = belief != nullptr ? tabulateRun(*belief, model, {}) : nullptr;
  const model::Property& property = withFormula ? *withFormula : *trace.property;
  const bool witness = property.standing == model::Standing::witness;
  const auto inState = property.always != nullptr ? property.always : property.recurs;
  std::vector<std::size_t> found;
  std::optional<model::State> before;
  std::size_t index = 0;
  for (const Value& seen : documents[0]["states"].required().items()) {
    const model::State state = stateOf(model, seen["values"], witness);
    const std::string actor = seen["actor"].text();
    model::Step step = model.steps().front();
    step.actor = actor;
    const model::Bool holds =
        inState != nullptr
            ? inState(trace.config, state)
            : property.everyStep(trace.config, {before.value_or(state), step, state});
    if (holds.value() == witness) found.push_back(index);
    before = state;
    ++index;
  }
  return found;
}

}  // namespace podproof::check
