#include "check/itf.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <nlohmann/json.hpp>
#include <set>

#include "ir/evaluate.hpp"
#include "ir/slice.hpp"
#include "scenario/scenario.hpp"
#include "support/text.hpp"

namespace podproof::check {
namespace {

using Json = nlohmann::ordered_json;
using scenario::Value;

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
              {},
              meta["api"].text(),
              meta["truth"].text()};
  for (const Value& change : meta["changes"].items())
    scene.changes.emplace_back(change["place"].text(), change["now"].text());
  return scene;
}

/// The first variable on which the model and the file disagree.
std::string difference(const ir::System& system, const ir::Valuation& values,
                       const std::map<std::string, std::string>& stored) {
  for (std::size_t i = 0; i < values.size(); ++i) {
    const auto found = stored.find(system.variables[i].name);
    const std::string value = system.variables[i].text(values[i]);
    if (found != stored.end() && found->second != value) {
      return fmt::format("the file has {} = {}, but the model gives {}", found->first,
                         found->second, value);
    }
  }
  return {};
}

std::vector<std::string> enabledSteps(const ir::System& system, const ir::Valuation& values) {
  ir::Evaluation value(system.expressions, values);
  std::vector<std::string> names;
  for (const ir::Action& action : system.actions) {
    if (value(action.guard) != 0) names.push_back(action.name);
  }
  return names;
}

}  // namespace

Json toJson(const Scene& scene) {
  Json changes = Json::array();
  for (const auto& [place, now] : scene.changes)
    changes.push_back({{"place", place}, {"now", now}});
  return {{"action", scene.action}, {"actor", scene.actor}, {"text", scene.text},
          {"source", scene.source}, {"changes", changes},   {"api", scene.api},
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
               {"scenario", trace.scenario},
               {"property", trace.property->name},
               {"config", scenario::toJson(trace.model->config())}}}}},
           {"vars", Json::array()},
           {"states", Json::array()}};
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
  const std::vector<Value> documents = scenario::readDocuments(path);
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
  StoredTrace stored{meta["scenario"].text(), meta["property"].as([](const std::string& name) {
                       return &model::propertyNamed(name);
                     }),
                     scenario::readConfig(meta["config"].required())};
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

Replay replay(const StoredTrace& stored, const std::optional<model::Cluster>& cluster) {
  model::Config config = stored.config;
  config.cluster = cluster.value_or(config.cluster);
  Replay result{{stored.scenario, stored.property, std::make_shared<const model::Model>(config)}};
  const ir::System& system = result.trace.model->system();
  ir::Path& path = result.trace.path;

  ir::Valuation state = system.initial();
  for (std::size_t index = 0; index < stored.states.size(); ++index) {
    std::string cause;
    if (index > 0) {
      const std::string& name = stored.story.scenes[index - 1].action;
      const auto action = std::ranges::find(system.actions, name, &ir::Action::name);
      const auto next = action == system.actions.end()
                            ? std::nullopt
                            : ir::Evaluation(system.expressions, state).after(*action);
      if (next) {
        state = *next;
        path.actions.push_back(static_cast<std::uint32_t>(action - system.actions.begin()));
      } else {
        cause = fmt::format("'{}' cannot happen here; valid choices: {}", name,
                            join(enabledSteps(system, state), ", "));
      }
    }
    if (cause.empty() && !cluster) cause = difference(system, state, stored.states[index]);
    if (!cause.empty()) {
      result.divergence = fmt::format("{}: step {}: {}", stored.places[index], index, cause);
      return result;
    }
  }
  path.loop = stored.story.loop;
  // Steps that change only what the property cannot see do not count against fairness.
  const ir::System sliced = ir::slice(result.trace.model->withGoals({stored.property}));
  result.reachesGoal = ir::reaches(sliced, path, sliced.goals[0]);
  return result;
}

}  // namespace podproof::check
