#include "formats/itf.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <nlohmann/json.hpp>
#include <set>

#include "engine/ir/evaluate.hpp"
#include "engine/ir/slice.hpp"
#include "formats/scenario.hpp"
#include "results/belief.hpp"
#include "support/text.hpp"

namespace podproof::check {
namespace {

using Json = nlohmann::ordered_json;
using kube::Value;

constexpr int formatVersion = 1;

std::string typeOf(const ir::Variable& variable) {
  if (variable.labels.empty()) return "Int";
  return variable.labels[0] == "false" ? "Bool" : "Str";
}

Json toJson(const ir::Variable& variable, ir::Value value) {
  if (typeOf(variable) == "Bool") return value != 0;
  return variable.labels.empty() ? Json{{"#bigint", variable.text(value)}}
                                 : Json(variable.text(value));
}

Scene readScene(const Value& meta) {
  Scene scene{meta["action"].required().text(),
              meta["actor"].text(),
              meta["text"].text(),
              meta["source"].text(),
              meta["upstream"].text(),
              {},
              meta["api"].text(),
              meta["truth"].text()};
  for (const Value& change : meta["changes"].items())
    scene.changes.emplace_back(change["place"].text(), change["now"].text());
  return scene;
}

}  // namespace

Json toJson(const Scene& scene) {
  Json changes = Json::array();
  for (const auto& [place, now] : scene.changes)
    changes.push_back({{"place", place}, {"now", now}});
  return {{"action", scene.action},
          {"actor", scene.actor},
          {"text", scene.text},
          {"source", scene.source},
          {"upstream", scene.upstream.empty() ? Json() : Json(scene.upstream)},
          {"changes", changes},
          {"api", scene.api},
          {"truth", scene.truth}};
}

std::string toItf(const Trace& trace) {
  const ir::System& system = trace.model->system();
  std::set<std::string> varying;
  for (const ir::Variable& variable : ir::withoutConstants(system).variables)
    varying.insert(variable.name);

  Json itf{{"#meta",
            {{"format", "ITF"},
             {"format-description", "https://apalache-mc.org/docs/adr/015adr-trace.html"},
             {"description", trace.property->meaning},
             {"podproof",
              {{"version", formatVersion},
               {"model", model::modelVersion},
               {"scenario", trace.scenario},
               {"property", trace.property->name},
               {"config", scenario::toJson(trace.model->config())}}}}},
           {"vars", Json::array()},
           {"states", Json::array()}};
  if (const Belief* belief = asBelief(*trace.property)) {
    const cel::Rule& rule = belief->rule;
    const Json entry{{"name", rule.name}, {"rule", rule.text}, {"message", rule.message}};
    itf["#meta"]["podproof"]["rules"] = {{"podproofRules", 1}, {"rules", Json::array({entry})}};
  }
  for (const ir::Variable& variable : system.variables) {
    if (!varying.contains(variable.name)) continue;
    itf["vars"].push_back(variable.name);
    itf["#meta"]["varTypes"][variable.name] = typeOf(variable);
  }

  const Story story = tell(*trace.model, trace.path);
  const std::vector<ir::Valuation> states = ir::run(system, trace.path.actions);
  for (std::size_t index = 0; index < states.size(); ++index) {
    Json state{{"#meta", {{"index", index}}}};
    if (index > 0) state["#meta"].update(toJson(story.scenes[index - 1]));
    for (std::size_t i = 0; i < system.variables.size(); ++i) {
      const ir::Variable& variable = system.variables[i];
      if (varying.contains(variable.name))
        state[variable.name] = toJson(variable, states[index][i]);
    }
    itf["states"].push_back(std::move(state));
  }
  if (trace.path.loop) itf["loop"] = *trace.path.loop;
  return itf.dump(1, ' ', false, Json::error_handler_t::replace) + "\n";
}

StoredTrace readItf(const std::string& path) {
  const std::vector<Value> documents = kube::readDocuments(path);
  if (documents.size() != 1 || !documents[0].isMap() ||
      !documents[0]["#meta"]["podproof"].present()) {
    throw InputError(
        printable(path) +
        ": not a podproof trace: it has no #meta.podproof; `check --out DIR` writes traces");
  }
  const Value& itf = documents[0];
  const Value meta = itf["#meta"]["podproof"];
  if (meta["version"].required().integer(1, INT32_MAX) != formatVersion) {
    meta["version"].fail("needs a newer podproof; this one reads version 1");
  }
  std::shared_ptr<const Belief> rule;
  if (const Value rules = meta["rules"]; rules.present())
    rule = std::make_shared<Belief>(cel::parseRules(rules.place(), rules.source().json()).at(0));
  const auto named = [&](const std::string& name) -> const model::Property* {
    return rule ? rule.get() : name == anyRun().name ? &anyRun() : &model::propertyNamed(name);
  };
  StoredTrace stored{meta["scenario"].text(), meta["property"].as(named),
                     scenario::readConfig(meta["config"].required())};
  stored.rule = std::move(rule);
  stored.modelVersion = meta["model"].integer(1, INT32_MAX).value_or(1);
  if (stored.modelVersion > model::modelVersion)
    meta["model"].fail(
        fmt::format("needs a newer podproof; this one has model {}", model::modelVersion));
  if (stored.modelVersion == 1) {
    for (const Value& name : meta["config"]["withoutReductions"].items())
      stored.without.merge(name.as([](auto& text) { return scenario::reductionsNamed({text}); }));
  }
  const std::vector<Value> variables = itf["vars"].required().items();
  for (const Value& state : itf["states"].items()) {
    if (!stored.states.empty()) stored.story.scenes.push_back(readScene(state["#meta"]));
    stored.places.push_back(state.place());
    auto& values = stored.states.emplace_back();
    for (const Value& variable : variables) {
      const Value value = state[variable.text()].required();
      values[variable.text()] = (value.isMap() ? value["#bigint"].required() : value).text();
    }
  }
  if (stored.states.empty()) itf["states"].fail("needs at least the initial state");
  stored.story.loop = itf["loop"].integer(0, static_cast<int>(stored.story.scenes.size()));
  return stored;
}

}  // namespace podproof::check
