#include "cli/targets.hpp"

#include <algorithm>

#include "bridge/manifest.hpp"
#include "formats/scenario.hpp"
#include "kube/folders.hpp"
#include "support/text.hpp"

namespace podproof::cli {
namespace {

using model::Bounds;

model::Budget budgetFrom(const Arguments& arguments, const std::string& option) {
  return within(option, [&] { return scenario::parseBudget(arguments.text(option)); });
}

void adjustBounds(const Arguments& arguments, Bounds& bounds) {
  if (arguments.has("--restarts")) bounds.restarts = budgetFrom(arguments, "--restarts");
  if (arguments.has("--max-faults")) bounds.totalFaults = budgetFrom(arguments, "--max-faults");
  if (arguments.has("--faults"))
    within("--faults", [&] { scenario::setFaults(bounds, arguments.list("--faults")); });
}

check::Job jobFrom(const Arguments& arguments, const std::string& name, model::Config config,
                   std::vector<std::string> properties, reduce::Reductions without = {}) {
  if (arguments.has("--no-reduce")) without = reduce::allReductions();
  without.merge(within("--without-reduction", [&] {
    return scenario::reductionsNamed(arguments.list("--without-reduction"));
  }));
  if (arguments.has("--property")) properties = arguments.list("--property");
  const std::vector<std::string> named = arguments.list("--property");
  properties = within("--property", [&] { return scenario::expandProperties(properties); });
  if (properties.empty())
    throw InputError(
        "--property: no property is named; `podproof list properties` has the choices");
  // One about a feature that the pod lacks is checked only if it is asked for by name.
  std::vector<const model::Property*> chosen = check::propertiesNamed(properties);
  const std::vector<const model::Property*> concerning = model::concerning(config, chosen);
  std::erase_if(chosen, [&](const model::Property* property) {
    return std::ranges::count(concerning, property) + std::ranges::count(named, property->name) ==
           0;
  });
  return {name, std::move(config), chosen, without};
}

void addScenario(const Arguments& arguments, const scenario::Scenario& scenario,
                 std::vector<Target>& targets) {
  Bounds bounds = scenario.bounds;
  adjustBounds(arguments, bounds);
  for (const model::PodShape& pod : scenario.pods) {
    targets.push_back({jobFrom(arguments, scenario.name, {arguments.cluster(), pod, bounds},
                               scenario.properties, scenario.without)});
  }
}

bool canRestart(const model::Config& config) {
  return std::ranges::any_of(config.all(), [&](std::size_t i) { return config.canRestart(i); });
}

Target manifestTarget(const Arguments& arguments, const bridge::Workload& workload) {
  Bounds asked;
  for (const model::Fault fault : model::commonFaults()) {
    if (fault != model::Fault::deadline || workload.hasDeadline) asked.faults[fault] = {};
  }
  for (const model::Fault fault : workload.features) asked.faults[fault] = {};
  adjustBounds(arguments, asked);
  // Whoever changes a spec watches observedGeneration for the answer.
  model::PodShape pod = workload.pod;
  pod.observedGeneration = asked.faults.contains(model::Fault::imageChange) ||
                           asked.faults.contains(model::Fault::resize);
  for (const std::string& name : arguments.list("--property"))
    pod.observedGeneration |= name.starts_with("generation-");
  Target target{jobFrom(arguments, workload.name, {arguments.cluster(), pod, asked},
                        {"guarantees", "assumptions"})};
  target.workload = workload;

  // Nothing is said to hold short of one restart and any one fault, unless the user fixed less.
  const model::Budget most = asked.mostFaults();
  const bool faultsPinned = arguments.has("--max-faults");
  for (const auto& [restarts, faults] :
       {std::pair{0, 0}, {0, 1}, {1, 1}, {2, 1}, {2, 2}, {3, 2}, {3, 3}, {3, most.value_or(3)}}) {
    Bounds bounds = asked;
    if (!arguments.has("--restarts"))
      bounds.restarts = canRestart(target.job.config) ? restarts : 0;
    if (!faultsPinned) bounds.totalFaults = std::min(faults, most.value_or(faults));
    const bool repeats = !target.ladder.empty() &&
                         target.ladder.back().restarts == bounds.restarts &&
                         target.ladder.back().totalFaults == bounds.totalFaults;
    if (!repeats) target.ladder.push_back(bounds);
    if (faults == 1 && restarts == 1) target.needed = target.ladder.size() - 1;
  }
  return target;
}

/// Each with whether it was found in a folder.
std::vector<std::pair<std::string, bool>> filesIn(const std::vector<std::string>& paths) {
  std::vector<std::pair<std::string, bool>> files;
  for (const std::string& path : paths) {
    if (std::error_code unreadable; !std::filesystem::is_directory(path, unreadable)) {
      files.emplace_back(path, false);
      continue;
    }
    for (const std::string& file : kube::filesBelow(path)) {
      if (kube::hasDataExtension(file)) files.emplace_back(file, true);
    }
  }
  return files;
}

}  // namespace

std::vector<Option> targetOptions(const std::vector<Option>& others) {
  std::vector<Option> options = {
      {"MANIFEST", "",
       "Files and folders of workloads or scenarios, YAML or JSON; - is standard input", true},
      {"--scenario", "S", "A built-in scenario, or a scenario file; see `list scenarios`", true},
      {"--property", "P",
       "A property, or guarantees, assumptions or witnesses; see `list properties`", true},
      {"--faults", "F,..",
       "The faults that can happen: NAME, NAME=COUNT, all or none; see `list faults`", true},
      {"--max-faults", "N", "How many faults one run can have, or unlimited"},
      {"--restarts", "N", "How many crashes that lead to a restart one run can have, or unlimited"},
      {"--no-reduce", "", "Turn every reduction off"},
      {"--without-reduction", "R", "Turn one reduction off; see `list reductions`", true}};
  options.insert(options.end(), others.begin(), others.end());
  return options;
}

std::vector<Target> scenarioTargets(const Arguments& arguments,
                                    const std::vector<std::string>& names) {
  std::vector<Target> targets;
  for (const std::string& name : names) {
    addScenario(arguments, within("--scenario", [&] { return scenario::findScenario(name); }),
                targets);
  }
  return targets;
}

std::vector<Target> targetsFrom(const Arguments& arguments, std::vector<std::string>& notes) {
  std::vector<Target> targets = scenarioTargets(arguments, arguments.all("--scenario"));
  if (!arguments.has("MANIFEST")) return targets;
  const std::size_t before = targets.size();
  bridge::Manifest manifest;
  for (const auto& [path, isInFolder] : filesIn(arguments.all("MANIFEST"))) {
    const std::vector<kube::Value> documents = kube::readDocuments(path);
    if (documents.empty() || !scenario::isScenario(documents.front())) {
      manifest.add(documents, arguments.cluster(), isInFolder);
      continue;
    }
    for (const kube::Value& document : documents)
      addScenario(arguments, scenario::readScenario(document), targets);
  }
  if (manifest.workloads.empty() && targets.size() == before) {
    const std::set<std::string>& kinds = manifest.skippedKinds;
    throw InputError(printable(
        join(arguments.all("MANIFEST"), ", ") + ": no workload in it" +
        (kinds.empty() ? "" : ", only " + join({kinds.begin(), kinds.end()}, ", ")) +
        "; a workload is a Pod, or has a pod template, as a Deployment or a CronJob does"));
  }
  notes = manifest.notes;
  for (const bridge::Workload& workload : manifest.workloads)
    targets.push_back(manifestTarget(arguments, workload));
  return targets;
}

void printNotes(const std::vector<std::string>& notes, std::FILE* stream) {
  for (const std::string& note : notes)
    std::fputs(("note: " + printable(note) + "\n").c_str(), stream);
}

}  // namespace podproof::cli
