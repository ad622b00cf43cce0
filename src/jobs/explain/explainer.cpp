#include "jobs/explain/explainer.hpp"

#include <algorithm>

#include "bridge/pod_status.hpp"
#include "model/names.hpp"

namespace podproof::explain {
namespace {

using model::Fault;

constexpr std::size_t mostBytesKept = std::size_t{512} << 20U;

/// About what a tracker keeps: each step has a term for each variable, and both grow with the pod.
std::size_t bytesFor(const model::PodShape& pod) {
  const std::size_t size = pod.containers.size() + 1;
  return size * size * 400'000;
}

template <class Test>
bool anySighting(const History& history, Test test) {
  return std::ranges::any_of(history.sightings, [&](const Sighting& sighting) {
    return test(sighting.api.status).value();
  });
}

/// What nobody does to a pod from outside, and the stream itself states, needs no permission.
bool isStated(Fault fault, const History& history) {
  switch (fault) {
    case Fault::gracefulDelete:
    case Fault::forceDelete: return true;
    case Fault::deadline: return history.hasDeadline;
    case Fault::failedStart: return history.showsStartError;
    case Fault::rejection:
      return history.sightings.size() > 1 &&
             history.sightings[1].api.status.reason.value() == model::Reason::Rejected;
    default: return false;
  }
}

/// Leaves out the faults that could explain nothing here that another does not.
bool isUseful(Fault fault, const History& history, const std::set<Fault>& allowed) {
  const auto shows = [&](auto test) { return anySighting(history, test); };
  const auto showsReason = [&](model::Reason reason) {
    return shows([&](const model::Status& s) { return s.reason == reason; });
  };
  switch (fault) {
    case Fault::recreate:
    case Fault::apiOutage:
    case Fault::clockSkew:
    case Fault::deadline:
    case Fault::podsReader: return false;
    case Fault::preemption:
      return !allowed.contains(Fault::eviction) || showsReason(model::Reason::Preempting);
    case Fault::shutdown:
      return !allowed.contains(Fault::eviction) || showsReason(model::Reason::Terminated);
    case Fault::nodeDeleted:
      return shows([](const model::Status& s) {
        return s.phase == model::Phase::Failed && s.disruptionTarget;
      });
    case Fault::heartbeatGap:
      return shows([](const model::Status& s) {
        return s.ready == model::Condition::False && s.containersReady != model::Condition::False;
      });
    default: return true;
  }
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
  // The API server drops a container's own policy unless the gate is on.
  constexpr model::Switch rules = model::Switch::containerRestartRules;
  const model::Release release = model::Release::parse(cluster.kubelet().name());
  const bool ownPolicy = std::ranges::any_of(
      history.shape.containers, [](const auto& container) { return container.policy.has_value(); });
  if (ownPolicy && release.offers(rules) && !release.has(rules))
    config.cluster.set("containerRestartRules=on");
  return config;
}

/// The containers that start again between step `from` and the next fault.
std::string consequences(const model::Model& model, const Match& match, std::size_t from) {
  const model::Config& m = model.config();
  std::vector<std::string> parts;
  for (const std::size_t i : m.all()) {
    const std::string start = model::named(m, "worker.start", i);
    const auto starts = [&](std::uint32_t step) { return model.steps()[step].name == start; };
    const auto fault = match.steps.begin() + static_cast<std::ptrdiff_t>(from);
    const auto next = std::find_if(fault + 1, match.steps.end(), [&](std::uint32_t step) {
      return model.steps()[step].fault.has_value();
    });
    if (std::any_of(match.steps.begin(), fault, starts) && std::any_of(fault, next, starts)) {
      parts.push_back((m.role(i) == model::Role::init ? "init container '" : "'") +
                      m.pod.containers[i].name + "'");
    }
  }
  return parts.empty() ? ""
                       : ", and then " + join(parts, " and ") +
                             (parts.size() == 1 ? " runs again" : " run again");
}

std::vector<Cause> causesOf(const model::Model& model, const History& history, const Match& match) {
  std::vector<Cause> causes;
  for (std::size_t i = 0; i < match.steps.size(); ++i) {
    const model::Step& step = model.steps()[match.steps[i]];
    if (!step.fault) continue;
    const std::uint64_t after = history.sightings[match.standing[i]].event;
    const std::uint64_t before = history.sightings[match.standing[i] + 1].event;
    const std::string when =
        after == 0 ? "before event " + std::to_string(before)
                   : "between events " + std::to_string(after) + " and " + std::to_string(before);
    causes.push_back({*step.fault, after, before,
                      when + ", the " + std::string(step.actor) + " " + step.text +
                          consequences(model, match, i)});
  }
  return causes;
}

/// With the restart counts that the stream has, in place of the model's small ones.
std::string describe(const model::Config& m, const model::Api& api, const Sighting& scale) {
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
  const model::Config& m = machine.model()->config();
  const Sighting& wanted = history.sightings[match.reached + 1];
  explanation.lastMatched = history.sightings[match.reached].lastEvent;
  explanation.event = wanted.event;
  explanation.shown = describe(m, wanted.api, wanted);
  for (const Alternative& alternative : match.alternatives) {
    const std::string text = describe(m, alternative.api, wanted);
    if (explanation.couldShow.size() < 3 && std::ranges::count(explanation.couldShow, text) == 0)
      explanation.couldShow.push_back(text);
  }
  if (wanted.flaw) {
    explanation.differences = {{wanted.flaw->first, wanted.flaw->second, ""}};
  } else if (const std::optional<std::size_t> variable = machine.patternOf(wanted).impossible) {
    explanation.differences = {machine.neverShown(wanted, *variable)};
  } else if (!match.alternatives.empty()) {
    explanation.differences = match.alternatives.front().differences;
  } else {
    explanation.differences = machine.differences(wanted, history.sightings[match.reached].api);
  }
}

}  // namespace

std::set<Fault> allFaults() {
  std::set<Fault> faults;
  for (const model::FaultInfo& fault : model::faultTable()) faults.insert(fault.id);
  return faults;
}

std::shared_ptr<Tracker> Explainer::trackerFor(const model::Config& config, std::size_t room) {
  const std::string key =
      join({config.cluster.describe(), config.pod.describe(), config.bounds.describe()}, "\n");
  const std::lock_guard lock(mutex_);
  if (const auto found = trackers_.find(key); found != trackers_.end()) return found->second;
  if (kept_ > room) {
    trackers_.clear();
    kept_ = 0;
  }
  kept_ += bytesFor(config.pod);
  return trackers_[key] = std::make_shared<Tracker>(config);
}

Explanation Explainer::explain(const History& history, const model::Cluster& cluster,
                               const ir::Limits& limits) {
  Explanation explanation{configFor(history, cluster, options_)};
  const model::Config& config = explanation.config;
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
    result = trackerFor(config, room)->follow(history.sightings, options_.extraFaults, share);
  } catch (const ir::CutOff& cut) {
    explanation.cutoff = cut.cause;
    return explanation;
  }

  const Match& found = result->match;
  explanation.causes = causesOf(*result->machine->model(), history, found);
  explanation.path = {found.steps};
  explanation.states = found.states;
  explanation.cutoff = found.cutoff;
  explanation.reductions = result->reductions;
  if (found.reached + 1 == history.sightings.size()) {
    explanation.verdict = Verdict::explained;
    return explanation;
  }
  if (found.cutoff == ir::Cutoff::none && history.restartsAll) {
    explanation.obstacle = "the pod has a RestartAllContainers rule, which the model lacks";
  } else if (found.cutoff == ir::Cutoff::none) {
    explanation.verdict = Verdict::rejected;
  }
  addRejection(*result->machine, history, found, explanation);
  return explanation;
}

}  // namespace podproof::explain
