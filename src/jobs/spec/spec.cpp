#include "jobs/spec/spec.hpp"

#include <fmt/core.h>

#include "formats/scenario.hpp"
#include "jobs/check/variants.hpp"
#include "jobs/spec/fingerprint.hpp"
#include "jobs/spec/pictures.hpp"
#include "jobs/sweep/sweep.hpp"

namespace podproof::spec {
namespace {

using namespace model;
using check::Verdict;
using Jobs = std::vector<check::Job>;

check::Job jobFor(PodShape pod, int restarts) {
  Bounds bounds{restarts, {}, 1};
  for (const FaultInfo& fault : faultTable()) bounds.faults[fault.id] = {};
  return {
      "spec", {Cluster(model::newestRelease().name()), std::move(pod), bounds}, sweep::claims()};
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

/// The scenarios that some release is known to violate.
std::vector<const scenario::Scenario*> knownViolations() {
  std::vector<const scenario::Scenario*> known;
  for (const scenario::Scenario& scenario : scenario::builtInScenarios()) {
    if (std::ranges::any_of(scenario.expectations, &scenario::Expectation::violated))
      known.push_back(&scenario);
  }
  return known;
}

Jobs jobsOf(const scenario::Scenario& scenario, const std::vector<std::string>& properties) {
  Jobs jobs;
  for (const PodShape& pod : scenario.pods) {
    jobs.push_back(
        {scenario.name, {Cluster(), pod, scenario.bounds}, check::propertiesNamed(properties)});
  }
  return jobs;
}

/// The properties that the jobs break. Throws CutOff.
std::vector<const Property*> brokenBy(const Jobs& jobs, const Cluster& cluster,
                                      const ir::Limits& limits) {
  std::vector<const Property*> broken;
  for (const auto& [property, cell] : sweep::judge(jobs, cluster, limits)) {
    if (cell.verdict == Verdict::inconclusive) throw ir::CutOff{cell.cutoff};
    if (cell.verdict == Verdict::violated) broken.push_back(property);
  }
  return broken;
}

Broken brokenOn(const Cluster& cluster, const Jobs& jobs, const ir::Limits& limits) {
  std::vector<const Property*> open = sweep::claims();
  const auto under = [&](const std::vector<Fault>& faults) {
    Jobs narrow = jobs;
    for (check::Job& job : narrow) job = {job.scenario, check::withOnly(job.config, faults), open};
    return brokenBy(narrow, cluster, limits);
  };
  Broken broken;
  for (const Property* property : under({})) {
    broken[property].needsNoFault = true;
    std::erase(open, property);
  }
  for (const FaultInfo& fault : faultTable()) {
    for (const Property* property : under({fault.id})) broken[property].faults.push_back(fault.id);
  }
  const Broken bySingleFaults = broken;
  for (const scenario::Scenario* scenario : knownViolations()) {
    for (const std::string& name : scenario->properties) {
      if (bySingleFaults.contains(&propertyNamed(name))) continue;
      for (const Property* property : brokenBy(jobsOf(*scenario, {name}), cluster, limits))
        broken[property].scenarios.push_back(scenario->name);
    }
  }
  return broken;
}

/// Whether the matrix has the property as holding where the scenario is known to break it.
bool misses(const sweep::Matrix& matrix, std::size_t row, const scenario::Scenario& scenario) {
  for (std::size_t column = 0; column < matrix.plan.releases.size(); ++column) {
    const Cluster cluster(matrix.plan.releases[column].front());
    const auto breaksHere = [&](const scenario::Expectation& expectation) {
      return expectation.violated && switchesBetween(cluster, expectation.cluster).empty();
    };
    if (matrix.cells.at({column, row}).verdict == Verdict::holds &&
        std::ranges::any_of(scenario.expectations, breaksHere))
      return true;
  }
  return false;
}

/// Searches the pods of a scenario for one row, on each release that has no violation yet.
void addScenario(sweep::Matrix& matrix, std::size_t row, const scenario::Scenario& scenario,
                 const ir::Limits& limits) {
  const std::string& name = matrix.plan.properties[row];
  matrix.plan.pods.push_back(fmt::format("as in the scenario {}, for {}", scenario.name, name));
  for (std::size_t column = 0; column < matrix.plan.releases.size(); ++column) {
    sweep::Cell& cell = matrix.cells.at({column, row});
    if (cell.verdict == Verdict::violated) continue;
    const Cluster cluster(matrix.plan.releases[column].front());
    const sweep::Cell found =
        sweep::judge(jobsOf(scenario, {name}), cluster, limits).begin()->second;
    matrix.reductions.insert(found.reductions.begin(), found.reductions.end());
    if (found.verdict != Verdict::holds) cell = found;
  }
}

/// Throws CutOff.
sweep::Matrix matrixOf(ir::Limits limits) {
  limits.states = mostMatrixStates;
  sweep::Matrix matrix = sweep::run(matrixJobs(), {}, limits);
  for (const scenario::Scenario* scenario : knownViolations()) {
    for (std::size_t row = 0; row < matrix.plan.properties.size(); ++row) {
      if (std::ranges::count(scenario->properties, matrix.plan.properties[row]) > 0 &&
          misses(matrix, row, *scenario))
        addScenario(matrix, row, *scenario, limits);
    }
  }
  // Only the cap ends a search at the same point on every machine.
  for (const auto& [place, cell] : matrix.cells) {
    if (cell.verdict == Verdict::inconclusive && cell.cutoff != ir::Cutoff::states)
      throw ir::CutOff{cell.cutoff};
  }
  return matrix;
}

std::string fingerprintsOf(const Jobs& jobs, const Cluster& cluster) {
  std::string text = cluster.describe();
  for (const check::Job& job : jobs)
    text += fmt::format("- {}; {}\n", job.config.pod.describe(), job.config.bounds.describe());
  for (check::Job job : jobs) {
    job.config.cluster = cluster;
    text += fingerprintOf(Model(job.config).withGoals(job.properties));
  }
  return text;
}

}  // namespace

Scope scope() {
  Scope scope{.mostStates = mostMatrixStates};
  for (const check::Job& job : detailedJobs()) scope.pods.push_back(job.config);
  for (const Aspect& aspect : aspectTable()) scope.pictures.emplace_back(aspect.name, aspect.title);
  return scope;
}

std::string fingerprints() {
  const Jobs jobs = detailedJobs();
  std::string text =
      fingerprintsOf(jobs, jobs.front().config.cluster) + fingerprintsOf(jobs, Cluster());
  for (const std::vector<Release>& group : distinctReleases()) {
    for (const Release& release : group) text += release.name();
    text += fingerprintsOf(matrixJobs(), Cluster(group.front().name()));
  }
  for (const scenario::Scenario* scenario : knownViolations())
    text += fingerprintsOf(jobsOf(*scenario, scenario->properties), jobs.front().config.cluster);
  return text;
}

std::optional<Specification> generate(const ir::Limits& limits) try {
  const ir::Keeping keeping(limits);
  const Jobs jobs = detailedJobs();
  Specification result;
  for (const Aspect& aspect : aspectTable()) {
    const std::optional<graph::Diagram> diagram = diagramOf(aspect, jobs, limits);
    if (!diagram) return {};
    result.pictures.push_back(*diagram);
  }
  result.newest = brokenOn(jobs.front().config.cluster, jobs, limits);
  result.reference = brokenOn(Cluster(), jobs, limits);
  result.matrix = matrixOf(limits);
  return result;
} catch (const ir::CutOff&) {
  return {};
}

}  // namespace podproof::spec
