#include "jobs/check/outlook.hpp"

#include <algorithm>

#include "jobs/check/check.hpp"
#include "jobs/check/variants.hpp"
#include "model/names.hpp"

namespace podproof::check {
namespace {

using model::Fault;
using model::PodShape;

/// A judgement of how often clusters meet them, not a measurement. The others come after these.
constexpr Fault everydayFaults[] = {Fault::gracefulDelete, Fault::graceExpiry, Fault::failedStart,
                                    Fault::kubeletRestart, Fault::eviction,    Fault::reboot};
/// Of one look for a commoner cause, or at a changed pod.
constexpr std::size_t mostGlancedStates = 100'000, mostRemedyStates = 1'500'000;

auto rarityOf(const Prospect& prospect) {
  std::ptrdiff_t rank = 0;
  for (const Fault fault : prospect.faults)
    rank += std::ranges::find(everydayFaults, fault) - std::begin(everydayFaults);
  return std::tuple(prospect.faults.size(), rank, prospect.faults, prospect.property->standing);
}

struct Change {
  std::string words;
  PodShape pod;
};

std::vector<Change> changesTo(const PodShape& pod) {
  using Shape = model::ContainerShape;
  std::vector<Change> changes;
  const auto add = [&](std::string words) -> PodShape& {
    return changes.emplace_back(Change{std::move(words), pod}).pod;
  };
  for (std::size_t i = 0; i < pod.containers.size(); ++i) {
    const Shape& container = pod.containers[i];
    const auto without = [&](const std::string& part) -> Shape& {
      return add("without the " + part + " of '" + container.name + "'").containers[i];
    };
    if (!container.startup.empty()) without("startup probe").startup.clear();
    if (!container.readiness.empty()) without("readiness probe").readiness.clear();
    if (!container.liveness.empty()) without("liveness probe").liveness.clear();
    if (container.postStart) without("postStart hook").postStart = false;
    if (container.preStop) without("preStop hook").preStop = false;
    if (container.policy) {
      Shape& plain = without("restartPolicy and rules");
      plain.policy.reset();
      plain.restartOn = plain.restartAllOn = {};
    }
    if (container.role == model::Role::app) continue;
    PodShape& fewer =
        add("without the " + nameOf(container.role) + " container '" + container.name + "'");
    fewer.containers.erase(fewer.containers.begin() + static_cast<std::ptrdiff_t>(i));
  }
  if (pod.readinessGate) add("without the readiness gate").readinessGate = false;
  if (pod.owner != model::Owner::none) add("without minReadySeconds").owner = model::Owner::none;
  if (pod.policy == model::Policy::OnFailure)
    add("with restartPolicy: Never").policy = model::Policy::Never;
  return changes;
}

/// One restart, if the run allowed it, and only these faults.
Job narrowJob(const Run& run, const std::vector<Fault>& faults) {
  Job job{run.job.scenario, withOnly(run.job.config, faults), {}, run.job.without};
  model::Bounds& bounds = job.config.bounds;
  bounds.restarts = std::min(bounds.restarts.value_or(1), 1);
  bounds.totalFaults = static_cast<int>(faults.size());
  return job;
}

/// A shortest trace takes the fault that acts soonest, which is often a rare one.
void findCommonerCauses(const Run& run, std::vector<Prospect>& prospects, ir::Limits limits) {
  limits.states = mostGlancedStates;
  std::vector<std::vector<Fault>> causes(1);
  for (const Fault fault : everydayFaults) {
    if (run.job.config.allows(fault)) causes.push_back({fault});
  }
  for (const std::vector<Fault>& cause : causes) {
    Job job = narrowJob(run, cause);
    job.without.insert({reduce::Reduction::induction, reduce::Reduction::outOfReach});
    for (const Prospect& prospect : prospects) {
      if (rarityOf({prospect.property, cause}) < rarityOf(prospect))
        job.properties.push_back(prospect.property);
    }
    if (job.properties.empty() || limits.expired() != ir::Cutoff::none) continue;
    for (const Result& result : runJob(job, Engine::explicitStates, limits).results) {
      if (!result.trace) continue;
      std::ranges::find(prospects, result.property, &Prospect::property)->faults =
          faultsOf(*result.trace->model, result.trace->path);
    }
  }
}

/// For prospects of one cause. False if a search was cut off.
bool findRemedies(const Run& run, std::span<Prospect> prospects, ir::Limits limits) {
  limits.states = mostRemedyStates;
  Job job = narrowJob(run, prospects[0].faults);
  for (const Prospect& prospect : prospects) {
    // The bounds in which it was found broken, at least.
    const model::Bounds& found =
        std::ranges::find(run.results, prospect.property, &Result::property)->bounds;
    model::Bounds& bounds = job.config.bounds;
    if (!found.restarts || (bounds.restarts && found.restarts > bounds.restarts))
      bounds.restarts = found.restarts;
    if (!found.totalFaults || (bounds.totalFaults && found.totalFaults > bounds.totalFaults))
      bounds.totalFaults = found.totalFaults;
    job.properties.push_back(prospect.property);
  }
  bool finished = true;
  for (const Change& change : changesTo(run.job.config.pod)) {
    if (limits.expired() != ir::Cutoff::none) return false;
    job.config.pod = change.pod;
    for (const Result& result : runJob(job, Engine::explicitStates, limits).results) {
      finished = finished && result.verdict != Verdict::inconclusive;
      if (result.verdict == Verdict::holds)
        std::ranges::find(prospects, result.property, &Prospect::property)
            ->remedies.push_back(change.words);
    }
  }
  return finished;
}

}  // namespace

Outlook outlookOf(const Run& run, const ir::Limits& limits) {
  Outlook outlook;
  std::vector<Prospect>& prospects = outlook.prospects;
  for (const Result& result : run.results) {
    if (result.verdict == Verdict::violated && result.trace)
      prospects.push_back({result.property, faultsOf(*result.trace->model, result.trace->path)});
  }
  findCommonerCauses(run, prospects, shareOf(limits, 0.5));
  std::ranges::stable_sort(prospects, {}, rarityOf);
  for (auto first = prospects.begin(); first != prospects.end();) {
    const auto end = std::find_if(first, prospects.end(), [&](const Prospect& other) {
      return other.faults != first->faults;
    });
    if (!findRemedies(run, {first, end}, limits)) outlook.triedAllRemedies = false;
    first = end;
  }
  return outlook;
}

}  // namespace podproof::check
