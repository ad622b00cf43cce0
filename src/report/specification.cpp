#include "report/specification.hpp"

#include <fmt/core.h>

#include "formats/scenario.hpp"
#include "model/kubelet/kubelet_pods.hpp"
#include "model/names.hpp"
#include "model/releases/neighbours.hpp"
#include "report/sweep.hpp"
#include "support/text.hpp"

namespace podproof::report {
namespace {

using namespace model;
using Row = std::vector<std::string>;

constexpr std::string_view layout =
#include "specification.md.inc"
    ;

std::string line(const Row& cells) {
  std::string text = "|";
  for (const std::string& cell : cells) {
    text += ' ';
    for (const char c : cell) text += c == '|' ? "\\|" : std::string(1, c);
    text += " |";
  }
  return text + "\n";
}

std::string heading(const Row& names) { return line(names) + line(Row(names.size(), "---")); }
std::string code(std::string_view name) { return fmt::format("`{}`", name); }

std::string podList(const std::vector<Config>& pods) {
  std::string text;
  for (const Config& config : pods) text += fmt::format("- {}\n", config.podAndBounds());
  return text;
}

std::string phaseTable(const Config& config) {
  std::string text = heading({"If", "The phase is"});
  const std::vector<ContainerStatus> containers(config.pod.containers.size());
  for (const PhaseRule& rule : phaseRules(config, containers, false, false))
    text += line({std::string(rule.text), nameOf(rule.phase)});
  return text;
}

std::string faultList() {
  std::string text = heading({"Fault", "What happens", "Common"});
  for (const FaultInfo& fault : faultTable())
    text += line({code(fault.name), std::string(fault.meaning), fault.isFeature ? "no" : "yes"});
  return text;
}

std::string cellOf(const spec::Broken& broken, const Property& property) {
  if (!broken.contains(&property)) return "holds";
  const spec::Breakers& breakers = broken.at(&property);
  if (breakers.needsNoFault) return "**broken** without any fault";
  Row names = breakers.faults.empty() ? breakers.scenarios : check::namesOf(breakers.faults);
  std::ranges::transform(names, names.begin(), code);
  return (breakers.faults.empty() ? "**broken** in " : "**broken** by ") + join(names, ", ");
}

std::string propertyList(Standing standing, bool ofFeatures, const spec::Specification& found) {
  std::string text =
      heading({"Property", "What it says", "On " + newestRelease().name(), "On `reference`"});
  for (const Property& property : propertyTable()) {
    if (property.standing != standing || (property.concerns != nullptr) != ofFeatures) continue;
    text += line({code(property.name), std::string(property.meaning),
                  cellOf(found.newest, property), cellOf(found.reference, property)});
  }
  return text;
}

std::map<std::string, std::string> propertyLists(const spec::Specification& found) {
  return {{"guarantees", propertyList(Standing::guarantee, false, found)},
          {"assumptions", propertyList(Standing::assumption, false, found)},
          {"featureGuarantees", propertyList(Standing::guarantee, true, found)},
          {"featureAssumptions", propertyList(Standing::assumption, true, found)}};
}

/// A scenario that is named after a report leads to it.
std::string linked(const std::string& name) {
  if (!name.starts_with("k8s-")) return code(name);
  return fmt::format("[{}](https://github.com/kubernetes/kubernetes/issues/{})", code(name),
                     name.substr(4));
}

std::string scenarioList() {
  std::string text = heading({"Scenario", "What happens", "Breaks", "Violated on", "Holds on"});
  for (const scenario::Scenario& scenario : scenario::builtInScenarios()) {
    Row violated;
    Row holds;
    for (const auto& expectation : scenario.expectations) {
      const Cluster& cluster = expectation.cluster;
      std::string name = cluster.kubelet().name();
      if (cluster.controlPlane().name() != name) name += "/" + cluster.controlPlane().name();
      if (!cluster.gates().empty()) name += " with " + join(cluster.gates(), ", ");
      if (cluster.settings().empty()) (expectation.violated ? violated : holds).push_back(name);
    }
    Row properties(scenario.properties.size());
    std::ranges::transform(scenario.properties, properties.begin(), code);
    if (!violated.empty()) {
      text += line({linked(scenario.name), scenario.about, join(properties, ", "),
                    join(violated, ", "), join(holds, ", ")});
    }
  }
  return text;
}

/// Replaces each "{name}".
std::string filled(std::string text, const std::map<std::string, std::string>& parts) {
  for (const auto& [name, part] : parts) {
    const std::string slot = "{" + name + "}";
    for (auto at = text.find(slot); at != std::string::npos; at = text.find(slot, at + part.size()))
      text.replace(at, slot.size(), part);
  }
  return text.erase(text.find_last_not_of('\n') + 2);
}

/// With slots for what only a search can tell.
std::string fixedText(const spec::Scope& scope) {
  return filled(std::string(layout), {{"newest", newestRelease().name()},
                                      {"phases", phaseTable(scope.pods.front())},
                                      {"faults", faultList()},
                                      {"pods", podList(scope.pods)},
                                      {"featurePods", podList(scope.featurePods)},
                                      {"cap", withCommas(scope.mostStates)},
                                      {"scenarios", scenarioList()}});
}

}  // namespace

std::vector<std::string> pictureFiles(const spec::Scope& scope) {
  std::vector<std::string> files;
  files.reserve(scope.pictures.size());
  for (const auto& [name, title] : scope.pictures)
    files.push_back(fmt::format("specification-{}.svg", name));
  return files;
}

std::string specificationFrame(const spec::Scope& scope) {
  return filled(fixedText(scope), propertyLists({}));
}

std::string specificationText(const spec::Scope& scope, const spec::Specification& found) {
  Row pictures = pictureFiles(scope);
  for (std::size_t i = 0; i < pictures.size(); ++i)
    pictures[i] = fmt::format("![{}]({})\n", scope.pictures[i].second, pictures[i]);
  std::map<std::string, std::string> parts = propertyLists(found);
  parts.insert({{"pictures", join(pictures, "\n")}, {"matrix", matrixText(found.matrix)}});
  return filled(fixedText(scope), parts);
}

}  // namespace podproof::report
