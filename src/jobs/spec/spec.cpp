#include "jobs/spec/spec.hpp"

#include <fmt/core.h>

#include "formats/scenario.hpp"
#include "jobs/check/variants.hpp"
#include "jobs/spec/pictures.hpp"
#include "jobs/spec/seal.hpp"
#include "jobs/sweep/sweep.hpp"
#include "model/names.hpp"
#include "support/text.hpp"

namespace podproof::spec {
namespace {

using namespace model;
using check::Verdict;
using Jobs = std::vector<check::Job>;
using Row = std::vector<std::string>;

constexpr std::string_view layout =
#include "template.md.inc"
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

check::Job jobFor(PodShape pod, int restarts) {
  Bounds bounds{restarts, {}, 1};
  for (const FaultInfo& fault : faultTable()) bounds.faults[fault.id] = {};
  return {
      "spec", {Cluster(check::newestRelease().name()), std::move(pod), bounds}, sweep::claims()};
}

check::Job narrowed(check::Job job, const std::vector<Fault>& faults, int most) {
  job.config = check::withOnly(job.config, faults);
  job.config.bounds.totalFaults = most;
  return job;
}

PodShape withInit() { return {Policy::Always, {{"setup", Role::init}, {"app"}}}; }

PodShape inDaemonSet(const ContainerShape& container) {
  PodShape pod{Policy::Always, {container}};
  pod.owner = Owner::DaemonSet;
  return pod;
}

/// Recent releases have few states, so all faults can meet more kinds of pod.
Jobs detailedJobs() {
  ContainerShape probed{"app"};
  probed.readiness = {Answer::ok, Answer::error};
  probed.liveness = {Answer::ok, Answer::redirectToOtherHost};
  return {jobFor({Policy::Never, {{"app"}}}, 0), jobFor({Policy::OnFailure, {{"app"}}}, 1),
          jobFor(withInit(), 0), jobFor(inDaemonSet(probed), 0),
          narrowed(jobFor({Policy::Always, {{"app"}}}, 2), {}, 0)};
}

/// Releases before 1.22 have many states: tens of millions, for one container that is deleted.
constexpr std::size_t mostMatrixStates = 3'000'000;

Jobs matrixJobs() {
  return {jobFor({Policy::Never, {{"app"}}}, 0), jobFor({Policy::Always, {{"app"}}}, 0),
          narrowed(jobFor(withInit(), 0), {Fault::reboot}, 1),
          narrowed(jobFor(inDaemonSet({"app"}), 0),
                   {Fault::heartbeatGap, Fault::clockSkew, Fault::podsReader}, 2)};
}

std::string podList(const Jobs& jobs) {
  std::string text;
  for (const check::Job& job : jobs)
    text += fmt::format("- {}; {}\n", job.config.pod.describe(), job.config.bounds.describe());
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
  std::string text = heading({"Fault", "What happens"});
  for (const FaultInfo& fault : faultTable())
    text += line({code(fault.name), std::string(fault.meaning)});
  return text;
}

using Breakers = std::map<const Property*, std::string>;

/// For each property, the faults that break it alone. Empty if a limit was hit.
std::optional<Breakers> breakersOn(const Cluster& cluster, const Jobs& jobs,
                                   const ir::Limits& limits) {
  std::vector<std::vector<Fault>> choices(1);
  for (const FaultInfo& fault : faultTable()) choices.push_back({fault.id});
  Breakers breakers;
  std::vector<const Property*> open = sweep::claims();
  for (const std::vector<Fault>& faults : choices) {
    Jobs narrow = jobs;
    for (check::Job& job : narrow) job = {job.scenario, check::withOnly(job.config, faults), open};
    for (const auto& [property, cell] : sweep::judge(narrow, cluster, limits)) {
      if (cell.verdict == Verdict::inconclusive) return {};
      if (cell.verdict == Verdict::holds) continue;
      std::string& text = breakers[property];
      text += text.empty() ? "**broken** " : ", ";
      text += faults.empty() ? "without any fault"
                             : (text.ends_with("** ") ? "by " : "") + code(nameOf(faults[0]));
      if (faults.empty()) std::erase(open, property);
    }
  }
  return breakers;
}

std::string propertyList(Standing standing, const Breakers& newest, const Breakers& reference) {
  std::string text = heading(
      {"Property", "What it says", "On " + check::newestRelease().name(), "On `reference`"});
  for (const Property& property : propertyTable()) {
    const auto cell = [&](const Breakers& breakers) {
      return breakers.contains(&property) ? breakers.at(&property) : "holds";
    };
    if (property.standing == standing)
      text +=
          line({code(property.name), std::string(property.meaning), cell(newest), cell(reference)});
  }
  return text;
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
      if (cluster.settings().empty()) (expectation.violated ? violated : holds).push_back(name);
    }
    Row properties(scenario.properties.size());
    std::ranges::transform(scenario.properties, properties.begin(), code);
    if (!violated.empty()) {
      text += line({code(scenario.name), scenario.about, join(properties, ", "),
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
std::string fixedText() {
  const Jobs jobs = detailedJobs();
  return filled(std::string(layout), {{"newest", check::newestRelease().name()},
                                      {"phases", phaseTable(jobs.front().config)},
                                      {"faults", faultList()},
                                      {"pods", podList(jobs)},
                                      {"cap", withCommas(mostMatrixStates)},
                                      {"scenarios", scenarioList()}});
}

std::string fingerprintsOf(const Jobs& jobs, const Cluster& cluster) {
  std::string text = cluster.describe() + podList(jobs);
  for (check::Job job : jobs) {
    job.config.cluster = cluster;
    text += fingerprintOf(Model(job.config).withGoals(job.properties));
  }
  return text;
}

std::string fileOf(const Aspect& aspect) {
  return fmt::format("specification-{}.svg", aspect.name);
}

}  // namespace

std::vector<std::string> pictureFiles() {
  std::vector<std::string> files(aspectTable().size());
  std::ranges::transform(aspectTable(), files.begin(), fileOf);
  return files;
}

std::string sources() {
  const Jobs jobs = detailedJobs();
  std::string text = fixedText() + propertyList(Standing::guarantee, {}, {}) +
                     propertyList(Standing::assumption, {}, {}) +
                     fingerprintsOf(jobs, jobs.front().config.cluster) +
                     fingerprintsOf(jobs, Cluster());
  for (const std::vector<Release>& group : check::distinctReleases()) {
    for (const Release& release : group) text += release.name();
    text += fingerprintsOf(matrixJobs(), Cluster(group.front().name()));
  }
  return text;
}

std::optional<Specification> generate(const ir::Limits& limits) try {
  const ir::Keeping keeping(limits);
  const Jobs jobs = detailedJobs();
  const Config& config = jobs.front().config;
  Specification result;
  std::string pictures;
  for (const Aspect& aspect : aspectTable()) {
    const std::optional<graph::Diagram> diagram = diagramOf(aspect, jobs, limits);
    if (!diagram) return {};
    const std::string file = fileOf(aspect);
    result.pictures[file] = graph::toDot(*diagram);
    pictures += fmt::format("![{}]({})\n\n", aspect.title, file);
  }

  const std::optional<Breakers> newest = breakersOn(config.cluster, jobs, limits);
  const std::optional<Breakers> reference = breakersOn(Cluster(), jobs, limits);
  ir::Limits capped = limits;
  capped.states = mostMatrixStates;
  const sweep::Matrix matrix = sweep::run(matrixJobs(), {}, capped);
  // Only the cap ends a search at the same point on every machine.
  const bool repeatable = std::ranges::all_of(matrix.cells, [](const auto& entry) {
    return entry.second.verdict != Verdict::inconclusive ||
           entry.second.cutoff == ir::Cutoff::states;
  });
  if (!newest || !reference || !repeatable) return {};
  result.markdown =
      filled(fixedText(), {{"pictures", pictures.substr(0, pictures.size() - 1)},
                           {"guarantees", propertyList(Standing::guarantee, *newest, *reference)},
                           {"assumptions", propertyList(Standing::assumption, *newest, *reference)},
                           {"matrix", sweep::matrixText(matrix)}});
  return result;
} catch (const ir::CutOff&) {
  return {};
}

}  // namespace podproof::spec
