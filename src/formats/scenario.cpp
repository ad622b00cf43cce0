#include "formats/scenario.hpp"

#include <algorithm>
#include <filesystem>
#include <nlohmann/json.hpp>
#include <set>

#include "model/names.hpp"
#include "model/properties/properties.hpp"

namespace podproof::scenario {
namespace {

using Json = nlohmann::ordered_json;
using namespace model;

constexpr int formatVersion = 1;
constexpr int largestBudget = 20;

Json toJson(const Budget& budget) { return budget ? Json(*budget) : Json("unlimited"); }

template <class Enum>
Enum readEnum(const Value& value, const char* what) {
  return value.as([&](const std::string& name) { return valueNamed<Enum>(what, name); });
}

/// The probes, by their key in a file.
constexpr std::array probeFields{std::pair{"startup", &ContainerShape::startup},
                                 std::pair{"readiness", &ContainerShape::readiness},
                                 std::pair{"liveness", &ContainerShape::liveness}};

/// `own` is the class of the error codes that such a rule names.
std::vector<Exit> readExits(const Value& list, Exit own) {
  const std::vector<Exit> valid{Exit::success,    Exit::error,    own, Exit::lost, Exit::rebooted,
                                Exit::startError, Exit::oomKilled};
  std::vector<std::string> choices;
  std::ranges::transform(valid, std::back_inserter(choices), nameOf<Exit>);
  std::vector<Exit> exits;
  for (const Value& item : list.items()) {
    exits.push_back(readEnum<Exit>(item, "exit"));
    if (std::ranges::count(valid, exits.back()) == 0)
      item.fail("is no exit of a process that such a rule names; valid choices: " +
                join(choices, ", "));
  }
  return exits;
}

ContainerShape readContainer(const Value& value) {
  value.allowOnly({"name", "role", "restartPolicy", "restartOn", "restartAllOn", "canSucceed",
                   "canFail", "finishes", "startup", "readiness", "liveness", "postStart",
                   "preStop", "resizePolicy"});
  ContainerShape shape{value["name"].required().text()};
  if (value["role"].present()) shape.role = readEnum<Role>(value["role"], "role");
  if (shape.role == Role::ephemeral)
    value.allowOnly({"name", "role", "canSucceed", "canFail", "finishes"});
  if (value["restartPolicy"].present())
    shape.policy = readEnum<Policy>(value["restartPolicy"], "restart policy");
  shape.restartOn = readExits(value["restartOn"], Exit::retryable);
  shape.restartAllOn = readExits(value["restartAllOn"], Exit::restartsAll);
  shape.postStart = value["postStart"].flag(false);
  shape.preStop = value["preStop"].flag(false);
  if (value["resizePolicy"].present())
    shape.resizePolicy = readEnum<ResizePolicy>(value["resizePolicy"], "resize policy");
  shape.canSucceed = value["canSucceed"].flag(true);
  shape.canFail = value["canFail"].flag(true);
  shape.finishes = value["finishes"].flag(true);
  for (const auto& [key, answers] : probeFields) {
    std::set<Answer> distinct;
    for (const Value& answer : value[key].items())
      distinct.insert(readEnum<Answer>(answer, "answer"));
    (shape.*answers).assign(distinct.begin(), distinct.end());
  }
  return shape;
}

PodShape readPod(const Value& value) {
  value.allowOnly({"restartPolicy", "containers", "readinessGate", "finalizer", "static", "owner",
                   "placement", "observedGeneration"});
  PodShape pod{readEnum<Policy>(value["restartPolicy"], "restart policy")};
  if (value["containers"].items().size() > mostContainers)
    value["containers"].fail("has more than " + std::to_string(mostContainers) +
                             " containers, which is the model's limit");
  std::set<std::string> names;
  for (const Value& item : value["containers"].required().items()) {
    pod.containers.push_back(readContainer(item.required()));
    if (!names.insert(pod.containers.back().name).second)
      item["name"].fail("is the name of an earlier container");
  }
  std::ranges::stable_sort(pod.containers, {}, [](const ContainerShape& shape) {
    return std::pair(shape.role == Role::ephemeral, shape.role == Role::app);
  });
  if (std::ranges::count(pod.containers, Role::app, &ContainerShape::role) == 0)
    value["containers"].fail("has no app container");
  pod.readinessGate = value["readinessGate"].flag(false);
  pod.finalizer = value["finalizer"].flag(false);
  pod.isStatic = value["static"].flag(false);
  if (value["owner"].present()) pod.owner = readEnum<Owner>(value["owner"], "owner");
  if (value["placement"].present())
    pod.placement = readEnum<Placement>(value["placement"], "placement");
  pod.observedGeneration = value["observedGeneration"].flag(false);
  return pod;
}

Json toJson(const PodShape& pod) {
  Json containers = Json::array();
  for (const ContainerShape& shape : pod.containers) {
    Json container{{"name", shape.name},
                   {"role", nameOf(shape.role)},
                   {"canSucceed", shape.canSucceed},
                   {"canFail", shape.canFail},
                   {"finishes", shape.finishes}};
    if (shape.policy) container["restartPolicy"] = nameOf(*shape.policy);
    for (const Exit exit : shape.restartOn) container["restartOn"].push_back(nameOf(exit));
    for (const Exit exit : shape.restartAllOn) container["restartAllOn"].push_back(nameOf(exit));
    if (shape.postStart) container["postStart"] = true;
    if (shape.preStop) container["preStop"] = true;
    if (shape.resizePolicy != ResizePolicy::NotRequired)
      container["resizePolicy"] = nameOf(shape.resizePolicy);
    for (const auto& [key, answers] : probeFields) {
      for (const Answer answer : shape.*answers) container[key].push_back(nameOf(answer));
    }
    containers.push_back(container);
  }
  return {{"restartPolicy", nameOf(pod.policy)},
          {"containers", containers},
          {"readinessGate", pod.readinessGate},
          {"finalizer", pod.finalizer},
          {"static", pod.isStatic},
          {"owner", nameOf(pod.owner)},
          {"placement", nameOf(pod.placement)},
          {"observedGeneration", pod.observedGeneration}};
}

std::vector<std::string> texts(const Value& list) {
  if (list.present() && !list.isList()) return split(list.text(), ',');
  std::vector<std::string> all;
  for (const Value& item : list.items()) all.push_back(item.required().text());
  return all;
}

/// A list or a text of "NAME=BOOL", or a map as in a kubelet's configuration.
std::vector<std::string> readGates(const Value& value) {
  if (!value.isMap()) return texts(value);
  std::vector<std::string> gates;
  for (const std::string& name : value.keys())
    gates.push_back(name + (value[name].required().flag(false) ? "=true" : "=false"));
  return gates;
}

Bounds readBounds(const Value& value) {
  Bounds bounds;
  if (value["restarts"].present()) bounds.restarts = value["restarts"].as(parseBudget);
  if (value["maxFaults"].present()) bounds.totalFaults = value["maxFaults"].as(parseBudget);
  const std::vector<std::string> faults = texts(value["faults"]);
  within(value["faults"].place(), [&] { setFaults(bounds, faults); });
  return bounds;
}

Cluster readCluster(const Value& value) {
  const auto release = [](const std::string& name) { return Release::parse(name).name(); };
  Cluster cluster(value["kubelet"].as(release),
                  value["controlPlane"].present() ? value["controlPlane"].as(release) : "");
  for (const std::string& gate : readGates(value["featureGates"]))
    within(value["featureGates"].place(), [&] { cluster.setGate(gate); });
  for (const std::string& setting : texts(value["set"]))
    within(value["set"].place(), [&] { cluster.set(setting); });
  return cluster;
}

Expectation readExpectation(const Value& value) {
  value.allowOnly({"kubelet", "controlPlane", "featureGates", "set", "verdict"});
  return {readCluster(value), value["verdict"].as([](const std::string& verdict) {
            if (verdict != "holds" && verdict != "violated")
              throwUnknown("verdict", verdict, {"holds", "violated"});
            return verdict == "violated";
          })};
}

}  // namespace

Budget parseBudget(const std::string& text) {
  if (text == "unlimited") return {};
  // Digits alone are decimal, with a leading 0 too.
  const std::int64_t count =
      fields::parseWhole(text, false).value_or(fields::parseWhole(text, true).value_or(-1));
  if (count < 0 || count > largestBudget)
    throwUnknown("budget", text, {"0 to " + std::to_string(largestBudget), "unlimited"});
  return static_cast<int>(count);
}

reduce::Reductions reductionsNamed(const std::vector<std::string>& names) {
  reduce::Reductions reductions;
  for (const std::string& name : names)
    reductions.insert(findByName(reduce::reductionTable(), "reduction", name).id);
  return reductions;
}

void setFaults(Bounds& bounds, const std::vector<std::string>& faults) {
  bounds.faults.clear();
  std::vector<std::string> choices{"all", "none"};
  for (const FaultInfo& fault : faultTable()) choices.emplace_back(fault.name);
  for (const std::string& text : faults) {
    const std::size_t equals = text.find('=');
    const std::string name = text.substr(0, equals);
    if (std::ranges::count(choices, name) == 0) throwUnknown("fault", name, choices);
    const Budget usual = bounds.totalFaults ? Budget() : 1;
    const Budget budget =
        equals == std::string::npos ? usual : parseBudget(text.substr(equals + 1));
    for (const FaultInfo& fault : faultTable()) {
      if ((name == "all" && !fault.isFeature) || name == fault.name)
        bounds.faults[fault.id] = budget;
    }
  }
  std::erase_if(bounds.faults, [](const auto& fault) { return fault.second == 0; });
}

std::vector<std::string> expandProperties(const std::vector<std::string>& names) {
  const std::vector<std::string> groups{"guarantees", "assumptions", "witnesses"};
  std::vector<std::string> all;
  for (const std::string& name : names) {
    if (std::ranges::count(groups, name) == 0) propertyNamed(name);
    for (const Property& property : propertyTable()) {
      const bool wanted =
          name == property.name || name == groups[static_cast<std::size_t>(property.standing)];
      if (wanted && std::ranges::count(all, property.name) == 0) all.emplace_back(property.name);
    }
  }
  return all;
}

bool isScenario(const Value& document) {
  return document.isMap() && document["podproofScenario"].present();
}

Scenario readScenario(const Value& document) {
  if (document["podproofScenario"].required().integer(1, INT32_MAX) != formatVersion) {
    document["podproofScenario"].fail("needs a newer podproof; this one reads version 1");
  }
  document.allowOnly({"podproofScenario", "name", "about", "pods", "restarts", "faults",
                      "maxFaults", "withoutReductions", "properties", "expect"});
  Scenario scenario{document["name"].required().text(), document["about"].text()};
  for (const Value& pod : document["pods"].items())
    scenario.pods.push_back(readPod(pod.required()));
  if (scenario.pods.empty()) document["pods"].fail("needs at least one pod");
  scenario.bounds = readBounds(document);
  const Value without = document["withoutReductions"];
  const std::vector<std::string> reductions = texts(without);
  scenario.without = within(without.place(), [&] { return reductionsNamed(reductions); });
  const std::vector<std::string> names = texts(document["properties"]);
  scenario.properties =
      within(document["properties"].place(), [&] { return expandProperties(names); });
  if (scenario.properties.empty()) document["properties"].fail("needs at least one property");
  for (const Value& item : document["expect"].items())
    scenario.expectations.push_back(readExpectation(item.required()));
  return scenario;
}

const std::vector<Scenario>& builtInScenarios() {
  static const std::vector<Scenario> scenarios = [] {
    const std::vector<std::pair<std::string, std::string>> files = {
#include "built_in_scenarios.inc"
    };
    std::vector<Scenario> all;
    all.reserve(files.size());
    for (const auto& [name, text] : files)
      all.push_back(readScenario(kube::parseDocuments(name + ".yaml", text).at(0)));
    return all;
  }();
  return scenarios;
}

Scenario findScenario(const std::string& nameOrPath) {
  const bool builtIn = std::ranges::count(builtInScenarios(), nameOrPath, &Scenario::name) > 0;
  std::error_code ignored;
  if (builtIn || (nameOrPath.find_first_of("./") == std::string::npos &&
                  !std::filesystem::exists(nameOrPath, ignored))) {
    return findByName(builtInScenarios(), "scenario", nameOrPath);
  }
  const std::vector<Value> documents = kube::readDocuments(nameOrPath);
  if (documents.size() != 1)
    throw InputError(printable(nameOrPath) + ": expected one scenario in the file");
  return readScenario(documents.front());
}

Json toJson(const Bounds& bounds) {
  Json faults = Json::array();
  for (const auto& [fault, budget] : bounds.faults) {
    const bool usual = budget == (bounds.totalFaults ? Budget() : 1);
    faults.push_back(std::string(nameOf(fault)) +
                     (usual ? "" : "=" + (budget ? std::to_string(*budget) : "unlimited")));
  }
  return {{"restarts", toJson(bounds.restarts)},
          {"faults", faults},
          {"maxFaults", toJson(bounds.totalFaults)}};
}

Json toJson(const Config& config) {
  Json json{{"kubelet", config.cluster.kubelet().name()},
            {"controlPlane", config.cluster.controlPlane().name()},
            {"featureGates", config.cluster.gates()},
            {"set", config.cluster.settings()},
            {"pod", toJson(config.pod)}};
  json.update(toJson(config.bounds));
  if (config.bounds.countLimit) json["countLimit"] = *config.bounds.countLimit;
  // A trace is a run of the model itself, however it was found.
  json["withoutReductions"] = reduce::namesOf(reduce::allReductions());
  return json;
}

Config readConfig(const Value& value) {
  Config config{readCluster(value), readPod(value["pod"].required()), readBounds(value)};
  config.bounds.countLimit = value["countLimit"].integer(3, ir::valueLimit - 1);
  return config;
}

}  // namespace podproof::scenario
