#include "jobs/explain/explainer.hpp"

#include <algorithm>

#include "bridge/pod_status.hpp"
#include "jobs/explain/causes.hpp"
#include "jobs/explain/needed_steps.hpp"
#include "model/names.hpp"
#include "model/releases/gates.hpp"

namespace podproof::explain {
namespace {

using model::Fault;

constexpr std::size_t mostBytesKept = std::size_t{512} << 20U;

/// About what a tracker keeps: each step has a term for each variable, and both grow with the pod.
std::size_t bytesFor(const model::PodShape& pod) {
  const std::size_t size = pod.containers.size() + 1;
  return size * size * 400'000;
}

bool isRejectedAtOnce(const History& history) {
  const auto first = std::ranges::find_if(history.sightings, [](const Sighting& sighting) {
    return !ir::same(sighting.api.status, ir::cleared(sighting.api.status)).value();
  });
  return first != history.sightings.end() &&
         first->api.status.reason.value() == model::Reason::Rejected;
}

/// A stream that starts late has not shown the change of the spec that can restart any container.
bool hidesImageChange(const History& history) {
  if (!history.mayHideEdits || history.sightings.size() < 2 || !history.sightings[1].afterGap)
    return false;
  const model::Config m{model::Cluster(), history.shape};
  return std::ranges::any_of(m.apps(), [&](std::size_t i) {
    const model::Exit last = history.sightings[1].api.status.containers[i].last.value();
    return last == model::Exit::success ? m.policy(i) != model::Policy::Always
                                        : last == model::Exit::error && !m.canRestart(i);
  });
}

/// What nobody does to a pod from outside, and the stream itself states, needs no permission.
bool isStated(Fault fault, const History& history) {
  switch (fault) {
    case Fault::gracefulDelete:
    case Fault::forceDelete: return true;
    case Fault::deadline: return history.hasDeadline;
    case Fault::failedStart: return history.showsStartError;
    case Fault::rejection: return isRejectedAtOnce(history);
    case Fault::oomKill: return showsExit(history, model::Exit::oomKilled);
    case Fault::evictionApi: return history.evictedThroughApi;
    default: return history.edits().contains(fault);
  }
}

/// Leaves out the faults that could explain nothing here that another does not.
bool isUseful(Fault fault, const History& history, const std::set<Fault>& allowed) {
  const auto shows = [&](auto test) { return anySighting(history, test); };
  const bool named = history.disruptedBy == fault;
  switch (fault) {
    case Fault::recreate:
    case Fault::apiOutage:
    case Fault::clockSkew:
    case Fault::deadline:
    case Fault::hungHook:
    case Fault::podsReader: return false;
    case Fault::imageChange: return hidesImageChange(history);
    case Fault::eviction:
      return !history.disruptedBy || named || !allowed.contains(*history.disruptedBy) ||
             showsReason(history, model::Reason::Evicted);
    case Fault::preemption:
      return named || !allowed.contains(Fault::eviction) ||
             showsReason(history, model::Reason::Preempting);
    case Fault::shutdown:
      return named || !allowed.contains(Fault::eviction) ||
             showsReason(history, model::Reason::Terminated);
    case Fault::nodeDeleted:
      return shows([](const model::Status& s) {
        return s.phase == model::Phase::Failed && s.disruptionTarget;
      });
    case Fault::heartbeatGap:
      return shows([](const model::Status& s) {
        return s.ready == model::Condition::False && s.containersReady != model::Condition::False;
      });
    default: return !model::faultTable()[static_cast<std::size_t>(fault)].isFeature;
  }
}

/// The API server drops what a gate guards, so a pod that has it shows that the gate is on.
void assumeGates(const History& history, model::Cluster& cluster) {
  const model::PodShape& pod = history.shape;
  const auto any = [&](auto test) { return std::ranges::any_of(pod.containers, test); };
  const auto hasRole = [&](model::Role role) {
    return any([&](auto& c) { return c.role == role; });
  };
  const std::vector<std::pair<std::string, bool>> signs{
      {"SidecarContainers", hasRole(model::Role::sidecar)},
      {"EphemeralContainers", hasRole(model::Role::ephemeral)},
      {"ContainerRestartRules", any([](auto& c) { return c.policy.has_value(); })},
      {"RestartAllContainersOnContainerExits",
       any([](auto& c) { return !c.restartAllOn.empty(); })},
      {"PodSchedulingReadiness", pod.placement == model::Placement::gated},
      {"PodObservedGenerationTracking", pod.observedGeneration}};
  for (const auto& [name, shown] : signs) {
    const model::GateInfo& gate = *model::gateNamed(name);
    const model::Switch which = gate.switches.front().id;
    const auto isOff = [&](std::string_view other) {
      return std::ranges::count(cluster.gates(), std::string(other) + "=false") > 0;
    };
    if (shown && !cluster.has(which) && cluster.kubelet().offers(which) && !isOff(name) &&
        !isOff(gate.needs))
      cluster.setGate(name + "=true");
  }
  // The control plane can be newer than it was said to be.
  if (history.evictedThroughApi && !cluster.has(model::Switch::apiDisruptionTarget))
    cluster.set("apiDisruptionTarget=on");
}

model::Config configFor(const History& history, const model::Cluster& cluster,
                        const Options& options) {
  model::Config config{cluster, history.shape, {std::nullopt}};
  config.bounds.countLimit = countLimit;
  for (const Fault fault : allFaults()) {
    if (isStated(fault, history) ||
        (options.faults.contains(fault) && isUseful(fault, history, options.faults)))
      config.bounds.faults[fault] = {};
  }
  assumeGates(history, config.cluster);
  return config;
}

/// Pods that differ only in their containers' names share a model, in which these are numbers.
model::Config withoutNames(model::Config config) {
  for (const std::size_t i : config.all()) config.pod.containers[i].name = std::to_string(i);
  return config;
}

std::vector<Difference> withNames(std::vector<Difference> differences, const model::Config& m) {
  for (Difference& difference : differences) {
    std::string& field = difference.field;
    if (std::isdigit(field.front()) != 0)
      field.replace(0, field.find('.'), m.pod.containers[std::stoul(field)].name);
  }
  return differences;
}

std::string keyOf(const model::Config& m) {
  return join({m.cluster.describe(), m.pod.describe(), m.bounds.describe()}, "\n");
}

/// With the restart counts that the stream has, in place of the model's small ones.
std::string describe(const model::Config& m, model::Api api, const Sighting& scale) {
  // The model numbers generations in its own way.
  api.spec.generation = api.status.observedGeneration = 0;
  std::string text = bridge::describeApi(m, api);
  for (const std::size_t i : m.all()) {
    const int count = api.status.containers[i].restarts.value();
    const std::string small = counted(static_cast<std::uint64_t>(count), "restart");
    const std::size_t at = text.find(small, text.find("; " + m.pod.containers[i].name + ": "));
    if (count == 0 || at == std::string::npos) continue;
    text.replace(
        at, small.size(),
        counted(static_cast<std::uint64_t>(std::int64_t{count} + scale.containers[i].offset),
                "restart"));
  }
  return text;
}

void addRejection(const Machine& machine, const History& history, const Match& match,
                  Explanation& explanation) {
  const model::Config& m = explanation.config;
  const Sighting& wanted = history.sightings[match.reached + 1];
  explanation.lastMatched = history.sightings[match.reached].lastEvent;
  explanation.event = wanted.event;
  explanation.shown = explanation.worded(describe(m, wanted.api, wanted));
  for (const Alternative& alternative : match.alternatives) {
    std::vector<std::string> others;
    for (const Difference& difference : withNames(alternative.differences, m))
      others.push_back(difference.label() + " " + difference.model);
    const std::string text = explanation.worded(describe(m, alternative.api, wanted)) + " (with " +
                             join(others, ", ") + ")";
    if (explanation.couldShow.size() < 3 && std::ranges::count(explanation.couldShow, text) == 0)
      explanation.couldShow.push_back(text);
  }
  if (wanted.flaw) {
    explanation.differences = {{wanted.flaw->first, wanted.flaw->second, ""}};
    return;
  }
  if (const std::optional<std::size_t> variable = machine.patternOf(wanted).impossible) {
    explanation.differences = {machine.neverShown(wanted, *variable)};
  } else if (!match.alternatives.empty()) {
    explanation.differences = match.alternatives.front().differences;
  } else {
    explanation.differences = machine.differences(wanted, history.sightings[match.reached].api);
  }
  explanation.differences = withNames(std::move(explanation.differences), m);
}

}  // namespace

std::set<Fault> allFaults() {
  std::set<Fault> faults;
  for (const model::FaultInfo& fault : model::faultTable()) faults.insert(fault.id);
  return faults;
}

std::shared_ptr<Tracker> Explainer::trackerFor(const model::Config& config, std::size_t room) {
  const std::string key = keyOf(config);
  const std::lock_guard lock(mutex_);
  if (const auto found = trackers_.find(key); found != trackers_.end()) return found->second;
  if (kept_ > room) {
    trackers_.clear();
    kept_ = 0;
  }
  kept_ += bytesFor(config.pod);
  return trackers_[key] = std::make_shared<Tracker>(config);
}

std::string Explainer::questionOf(const History& history, const model::Cluster& cluster) const {
  std::string key = keyOf(withoutNames(configFor(history, cluster, options_)));
  for (const Sighting& sighting : history.sightings) key += sighting.key();
  return key;
}

Explanation Explainer::explain(const History& history, const model::Cluster& cluster,
                               const ir::Limits& limits) {
  Explanation explanation{configFor(history, cluster, options_)};
  const model::Config& config = explanation.config;
  explanation.hasFinalizer = history.hasFinalizer;
  if (history.sightings.size() > 1) explanation.event = history.sightings[1].event;
  if (history.shape.containers.size() > model::mostContainers) {
    explanation.obstacle = "the pod has " + counted(history.shape.containers.size(), "container") +
                           ", and the model takes at most " + std::to_string(model::mostContainers);
    return explanation;
  }

  // The matcher's own lists take about a quarter as much as its store.
  const std::size_t room = std::min(limits.bytes() / 4, mostBytesKept);
  ir::Limits share = limits;
  share.memory = (limits.bytes() - room) / std::max(limits.threads, 1U) / 5 * 4;
  std::shared_ptr<const Tracker::Result> result;
  try {
    const ir::Keeping keeping(limits);
    ir::checkpoint();
    result = trackerFor(withoutNames(config), room)
                 ->follow(history.sightings, options_.extraFaults, share);
  } catch (const ir::CutOff& cut) {
    explanation.cutoff = cut.cause;
    return explanation;
  }

  const Match& found = result->match;
  explanation.causes = causesOf(*result->machine->model(), history, found);
  explanation.path = {options_.needsSteps ? neededSteps(*result->machine->model(), found.steps)
                                          : found.steps};
  explanation.states = found.states;
  explanation.cutoff = found.cutoff;
  explanation.reductions = result->reductions;
  explanation.boundsContainers = result->boundsContainers;
  if (found.reached + 1 == history.sightings.size()) {
    explanation.verdict = Verdict::explained;
    return explanation;
  }
  if (found.cutoff == ir::Cutoff::none) explanation.verdict = Verdict::rejected;
  addRejection(*result->machine, history, found, explanation);
  return explanation;
}

}  // namespace podproof::explain
