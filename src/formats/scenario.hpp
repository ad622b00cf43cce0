// A scenario: pods, faults, bounds, properties, and the verdicts that releases should get.
#pragma once

#include <nlohmann/json_fwd.hpp>

#include "kube/document.hpp"
#include "model/config.hpp"
#include "results/reductions.hpp"

namespace podproof::scenario {

using kube::Value;

struct Expectation {
  model::Cluster cluster;
  bool violated = false;
};

struct Scenario {
  std::string name;
  std::string about;
  /// Each is checked on its own.
  std::vector<model::PodShape> pods;
  model::Bounds bounds;
  reduce::Reductions without;
  std::vector<std::string> properties;
  std::vector<Expectation> expectations;
};

const std::vector<Scenario>& builtInScenarios();

bool isScenario(const Value& document);
Scenario readScenario(const Value& document);
/// A built-in scenario's name, or the path of a file with one scenario.
Scenario findScenario(const std::string& nameOrPath);

/// Each is "NAME", "NAME=COUNT", "NAME=unlimited", "all" or "none". Without a count a fault can
/// happen once, or, if `bounds` limits the total, as often as that allows.
void setFaults(model::Bounds& bounds, const std::vector<std::string>& faults);
/// Throws InputError for an unknown name.
reduce::Reductions reductionsNamed(const std::vector<std::string>& names);
/// "3" or "unlimited".
model::Budget parseBudget(const std::string& text);
/// Replaces "guarantees", "assumptions" and "witnesses" by their members, and checks every name.
std::vector<std::string> expandProperties(const std::vector<std::string>& names);

// A configuration as part of a trace.
nlohmann::ordered_json toJson(const model::Bounds& bounds);
nlohmann::ordered_json toJson(const model::Config& config);
model::Config readConfig(const Value& value);

}  // namespace podproof::scenario
