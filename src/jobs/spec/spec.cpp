#include "jobs/spec/spec.hpp"

#include <fmt/core.h>

#include "formats/scenario.hpp"
#include "jobs/check/variants.hpp"
#include "jobs/spec/pictures.hpp"
#include "jobs/sweep/fingerprint.hpp"
#include "jobs/sweep/sweep.hpp"

namespace podproof::spec {
namespace {

using namespace model;
using check::Verdict;
using Jobs = std::vector<check::Job>;

check::Job jobFor(PodShape pod, int restarts) {
  Bounds bounds{restarts, {}, 1};
  for (const Fault fault : model::commonFaults()) bounds.faults[fault] = {};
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

/// The pods of the scenarios that are about a feature, with the properties of their features.
Jobs featureJobs() {
  Jobs jobs;
  for (const scenario::Scenario& scenario : scenario::builtInScenarios()) {
    if (std::ranges::any_of(scenario.expectations, &scenario::Expectation::violated)) continue;
    for (check::Job job : jobsOf(scenario, {})) {
      for (const Property& property : propertyTable()) {
        if (property.concerns != nullptr && property.concerns(job.config))
          job.properties.push_back(&property);
      }
      if (!job.properties.empty()) jobs.push_back(std::move(job));
    }
  }
  return jobs;
}

Jobs searchedJobs() {
  Jobs jobs = detailedJobs();
  std::ranges::move(featureJobs(), std::back_inserter(jobs));
  return jobs;
}

/// A search that is known to break its one property.
struct Evidence {
  /// Its pods and bounds, in words.
  std::string pods;
  Jobs jobs;
  Cluster breaksOn;
};

Evidence evidenceOf(const scenario::Scenario& scenario, const std::string& property,
                    const Cluster& cluster) {
  return {"as in the scenario " + scenario.name, jobsOf(scenario, {property}), cluster};
}

/// The properties that the jobs break, each with the pod that does. Throws CutOff.
std::vector<check::Job> brokenBy(const Jobs& jobs, const Cluster& cluster,
                                 const ir::Limits& limits) {
  std::vector<check::Job> broken;
  for (const auto& [property, cell] : sweep::judge(jobs, cluster, limits)) {
    if (cell.verdict == Verdict::inconclusive) throw ir::CutOff{cell.cutoff};
    if (cell.verdict != Verdict::violated) continue;
    const check::Job& job = *std::ranges::find(
        jobs, cell.pod, [](const check::Job& tried) { return tried.config.pod.describe(); });
    broken.push_back({job.scenario, job.config, {property}});
  }
  return broken;
}

/// Adds to `evidence` how each was broken.
Broken brokenOn(const Cluster& cluster, const Jobs& jobs, const ir::Limits& limits,
                std::vector<Evidence>& evidence) {
  Broken broken;
  const auto under = [&](const std::vector<Fault>& faults) {
    Jobs narrow;
    for (check::Job job : jobs) {
      job.config = check::withOnly(job.config, faults);
      std::erase_if(job.properties, [&](const Property* property) {
        return broken.contains(property) && broken.at(property).needsNoFault;
      });
      if (job.config.bounds.faults.size() == faults.size() && !job.properties.empty())
        narrow.push_back(std::move(job));
    }
    std::vector<const Property*> properties;
    for (const check::Job& job : brokenBy(narrow, cluster, limits)) {
      properties.push_back(job.properties.front());
      evidence.push_back({job.config.podAndBounds(), {job}, cluster});
    }
    return properties;
  };
  for (const Property* property : under({})) broken[property].needsNoFault = true;
  for (const FaultInfo& fault : faultTable()) {
    for (const Property* property : under({fault.id})) broken[property].faults.push_back(fault.id);
  }
  const Broken bySingleFaults = broken;
  for (const scenario::Scenario* scenario : knownViolations()) {
    for (const std::string& name : scenario->properties) {
      if (bySingleFaults.contains(&propertyNamed(name))) continue;
      const Evidence tried = evidenceOf(*scenario, name, cluster);
      if (brokenBy(tried.jobs, cluster, limits).empty()) continue;
      broken[&propertyNamed(name)].scenarios.push_back(scenario->name);
      evidence.push_back(tried);
    }
  }
  return broken;
}

/// What the scenarios expect to be violated.
std::vector<Evidence> expectedViolations() {
  std::vector<Evidence> evidence;
  for (const scenario::Scenario* scenario : knownViolations()) {
    for (const std::string& name : scenario->properties) {
      for (const scenario::Expectation& expectation : scenario->expectations) {
        if (expectation.violated)
          evidence.push_back(evidenceOf(*scenario, name, expectation.cluster));
      }
    }
  }
  return evidence;
}

/// Where the matrix contradicts the evidence, repeats its search on each release of that row that
/// has no violation yet.
void reconcile(sweep::Matrix& matrix, const Evidence& evidence, const ir::Limits& limits) {
  const std::string_view name = evidence.jobs.front().properties.front()->name;
  const auto listed = std::ranges::find(matrix.plan.properties, name);
  if (listed == matrix.plan.properties.end()) return;
  const auto row = static_cast<std::size_t>(listed - matrix.plan.properties.begin());
  std::vector<std::pair<Cluster, sweep::Cell*>> unbroken;
  bool contradicts = false;
  for (std::size_t column = 0; column < matrix.plan.releases.size(); ++column) {
    const Cluster cluster(matrix.plan.releases[column].front());
    sweep::Cell& cell = matrix.cells.at({column, row});
    if (cell.verdict != Verdict::violated) unbroken.emplace_back(cluster, &cell);
    contradicts |=
        cell.verdict == Verdict::holds && switchesBetween(cluster, evidence.breaksOn).empty();
  }
  const std::string pods = fmt::format("{}, for {}", evidence.pods, name);
  if (!contradicts || std::ranges::count(matrix.plan.pods, pods) > 0) return;
  matrix.plan.pods.push_back(pods);
  for (const auto& [cluster, cell] : unbroken) {
    const sweep::Cell found = sweep::judge(evidence.jobs, cluster, limits).begin()->second;
    matrix.reductions.insert(found.reductions.begin(), found.reductions.end());
    if (found.verdict != Verdict::holds) *cell = found;
  }
}

/// Throws CutOff.
sweep::Matrix matrixOf(const std::vector<Evidence>& evidence, ir::Limits limits) {
  limits.states = mostMatrixStates;
  sweep::Matrix matrix = sweep::run(matrixJobs(), {}, limits);
  for (const Evidence& one : evidence) reconcile(matrix, one, limits);
  // Only the cap ends a search at the same point on every machine.
  for (const auto& [place, cell] : matrix.cells) {
    if (cell.verdict == Verdict::inconclusive && cell.cutoff != ir::Cutoff::states)
      throw ir::CutOff{cell.cutoff};
  }
  return matrix;
}

std::string fingerprintsOf(const Jobs& jobs, const Cluster& cluster) {
  std::string text = cluster.describe();
  for (const check::Job& job : jobs) text += fmt::format("- {}\n", job.config.podAndBounds());
  for (check::Job job : jobs) {
    job.config.cluster = cluster;
    text += sweep::fingerprintOf(Model(job.config).withGoals(job.properties));
  }
  return text;
}

}  // namespace

Scope scope() {
  Scope scope{.mostStates = mostMatrixStates};
  for (const check::Job& job : detailedJobs()) scope.pods.push_back(job.config);
  for (const check::Job& job : featureJobs()) scope.featurePods.push_back(job.config);
  for (const Aspect& aspect : aspectTable()) scope.pictures.emplace_back(aspect.name, aspect.title);
  return scope;
}

std::string fingerprints() {
  const Jobs jobs = searchedJobs();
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
  std::vector<Evidence> evidence = expectedViolations();
  result.newest = brokenOn(jobs.front().config.cluster, searchedJobs(), limits, evidence);
  result.reference = brokenOn(Cluster(), searchedJobs(), limits, evidence);
  result.matrix = matrixOf(evidence, limits);
  return result;
} catch (const ir::CutOff&) {
  return {};
}

}  // namespace podproof::spec
