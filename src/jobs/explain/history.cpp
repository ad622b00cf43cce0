#include "jobs/explain/history.hpp"

#include <algorithm>
#include <utility>

namespace podproof::explain {
namespace {

using namespace model;

/// More restarts than this between two events are explained like this many.
constexpr int longestJump = 2;
constexpr int highestLevel = 9;
constexpr int lowestShifted = 4;

Policy policyOf(kube::RestartPolicy policy) {
  return policy == kube::RestartPolicy::always  ? Policy::Always
         : policy == kube::RestartPolicy::never ? Policy::Never
                                                : Policy::OnFailure;
}

ContainerShape shapeOf(const kube::Container& container, bool isInit) {
  ContainerShape shape{container.name, isInit ? Role::init : Role::app};
  if (container.restartPolicy) shape.policy = policyOf(*container.restartPolicy);
  if (isInit && shape.policy == Policy::Always) {
    shape.role = Role::sidecar;
    shape.policy.reset();
  }
  for (const kube::RestartRule& rule : container.restartRules) {
    shape.addRestartRule(rule.exitCodes, rule.negated);
  }
  const std::vector<Answer> either{Answer::ok, Answer::error};
  if (container.startupProbe) shape.startup = either;
  if (container.readinessProbe) shape.readiness = either;
  if (container.livenessProbe) shape.liveness = either;
  return shape;
}

Exit exitOf(const kube::ContainerState& state) {
  if (state.kind != kube::StateKind::terminated) return Exit::none;
  if (state.exitCode == 0) return state.reason.empty() ? Exit::invented : Exit::success;
  if (state.reason == "ContainerStatusUnknown") return Exit::lost;
  if (state.reason == "Unknown") return Exit::rebooted;
  return state.reason == "StartError" || state.reason == "ContainerCannotRun" ? Exit::startError
                                                                              : Exit::error;
}

bool reasonFitsCode(const kube::ContainerState& state) {
  if (state.kind != kube::StateKind::terminated) return true;
  if (state.reason == "ContainerStatusUnknown") return state.exitCode == 137;
  if (state.reason == "Completed") return state.exitCode == 0;
  return state.exitCode != 0 ||
         (state.reason != "Error" && state.reason != "Unknown" && state.reason != "StartError");
}

Shown shownOf(const kube::ContainerState& state) {
  if (state.kind == kube::StateKind::running) return Shown::running;
  if (state.kind == kube::StateKind::terminated) return Shown::terminated;
  if (state.reason == "ContainerCreating" || state.reason == "PodInitializing")
    return Shown::creating;
  return state.reason.empty() ? Shown::created : Shown::blocked;
}

Reason reasonOf(const std::string& reason) {
  static const std::map<std::string, Reason> known = {
      {"", Reason::none},
      {"NodeLost", Reason::none},  // the node controller's, which changes nothing else
      {"Evicted", Reason::Evicted},
      {"Preempting", Reason::Preempting},
      {"DeadlineExceeded", Reason::DeadlineExceeded},
      {"Terminated", Reason::Terminated},
      {"Shutdown", Reason::Terminated}};
  return known.contains(reason) ? known.at(reason) : Reason::Rejected;
}

void setPodFields(const kube::Event& event, Sighting& sighting) {
  const auto value = [&](std::string_view type) {
    return event.condition(type) == nullptr ? Condition::absent : condition(event.isTrue(type));
  };
  const bool over = event.type == kube::EventType::deleted || event.graceIsOver();
  sighting.api.life = over                      ? Life::expired
                      : event.deletionTimestamp ? Life::terminating
                                                : Life::live;
  Status& status = sighting.api.status;
  status.phase = static_cast<Phase>(std::max(static_cast<int>(event.phase) - 1, 0));
  status.reason = reasonOf(event.reason);
  status.sandboxReady = value("PodReadyToStartContainers");
  status.initialized = value("Initialized");
  status.containersReady = value("ContainersReady");
  status.ready = value("Ready");
  status.gate = !event.readinessGates.empty() &&
                std::ranges::all_of(event.readinessGates,
                                    [&](const std::string& gate) { return event.isTrue(gate); });
  if (const kube::Condition* target = event.condition("DisruptionTarget")) {
    sighting.foreignDisruption = !target->isTrue || (target->reason != "TerminationByKubelet" &&
                                                     target->reason != "DeletionByPodGC");
    status.disruptionTarget = !sighting.foreignDisruption;
  }
}

bool showsTheSame(const Sighting& before, const Sighting& now) {
  return !now.flaw && ir::flatten(before.api) == ir::flatten(now.api) &&
         std::ranges::none_of(now.containers, [](const Identity& container) {
           return container.changed || container.shift != 0;
         });
}

}  // namespace

History::History(const kube::Event& first)
    : uid(first.uid), name(first.name), namespaceName(first.namespaceName) {
  shape.policy = policyOf(first.restartPolicy);
  for (const auto* containers : {&first.initContainers, &first.containers}) {
    for (const kube::Container& container : *containers) {
      shape.containers.push_back(shapeOf(container, containers == &first.initContainers));
      trails_.push_back({container.restartRules});
      restartsAll = restartsAll ||
                    std::ranges::any_of(container.restartRules, &kube::RestartRule::restartsAll);
    }
  }
  shape.readinessGate = !first.readinessGates.empty();
  shape.isStatic = first.mirror;
  // A watcher sees every pod with grace period 0 before it goes, as if a finalizer held it.
  shape.finalizer = true;

  sightings.emplace_back(shape.containers.size());
}

/// The model's counts are small. Only their steps matter, and whether they are 0.
void History::addCount(std::size_t i, int restarts, Sighting& sighting) {
  Trail& trail = trails_[i];
  const std::int64_t step = std::int64_t{restarts} - trail.restarts;
  const auto level =
      static_cast<int>(trail.level + std::clamp<std::int64_t>(step, -longestJump, longestJump));
  const int value = restarts <= 1 || (step < 0 && restarts < trail.level) ? std::max(restarts, 0)
                                                                          : std::max(level, 1);
  sighting.api.status.containers[i].restarts = value;
  sighting.containers[i].offset = restarts - value;
  sighting.containers[i].shift = value > highestLevel ? value - lowestShifted : 0;
  trail.restarts = restarts;
  trail.level = value - sighting.containers[i].shift;
}

void History::addContainer(std::size_t i, const kube::ContainerStatus& status, Sighting& sighting) {
  const auto classOf = [&](const kube::ContainerState& state) {
    const bool named = std::ranges::any_of(trails_[i].rules, [&](const kube::RestartRule& rule) {
      return rule.matches(state.exitCode);
    });
    return exitOf(state) == Exit::error && named ? Exit::retryable : exitOf(state);
  };
  ContainerStatus& entry = sighting.api.status.containers[i];
  entry = {shownOf(status.state), classOf(status.state),         classOf(status.lastState), 0, 0,
           status.ready,          status.started.value_or(false)};
  addCount(i, status.restartCount, sighting);
  sighting.containers[i].hasID = !status.containerID.empty();
  sighting.containers[i].showsStarted = status.started.has_value();

  showsStartError = showsStartError || (shownOf(status.state) == Shown::blocked &&
                                        status.state.reason != "CrashLoopBackOff" &&
                                        status.state.reason != "RunContainerError");
  const auto flaw = [&](const char* field, const std::string& why) {
    sighting.flaw = {status.name + "." + field, why};
  };
  if (status.restartCount < 0) flaw("restartCount", "it is negative");
  std::map<std::string, int> exits;
  for (const auto& [field, state] :
       {std::pair{"state", &status.state}, {"lastState", &status.lastState}}) {
    const std::string code = std::to_string(state->exitCode);
    if (!reasonFitsCode(*state))
      flaw(field, "the reason " + state->reason + " does not go with the exit code " + code);
    if (exitOf(*state) != Exit::error || state->containerID.empty()) continue;
    exits[state->containerID] = state->exitCode;
    const auto earlier = trails_[i].exits.find(state->containerID);
    if (earlier != trails_[i].exits.end() && earlier->second != state->exitCode) {
      flaw(field, "one run has the exit codes " + std::to_string(earlier->second) + " and " + code);
    }
  }
  trails_[i].exits = exits;
}

void History::add(const kube::Event& event) {
  hasDeadline = hasDeadline || event.activeDeadlineSeconds.has_value();
  Sighting sighting(shape.containers.size());
  sighting.event = sighting.lastEvent = event.number;
  // A pod is added again only after a relist, and a bare pod carries no sign of one.
  sighting.afterGap = events++ == 0 || (event.type != kube::EventType::modified &&
                                        event.type != kube::EventType::deleted &&
                                        event.type != kube::EventType::untyped);
  setPodFields(event, sighting);

  std::vector<std::string> ids(trails_.size());
  for (const auto* statuses : {&event.initContainerStatuses, &event.containerStatuses}) {
    for (const kube::ContainerStatus& status : *statuses) {
      const auto found = std::ranges::find(shape.containers, status.name, &ContainerShape::name);
      if (found == shape.containers.end()) {
        sighting.flaw = {status.name, "the spec has no such container"};
        continue;
      }
      const auto i = static_cast<std::size_t>(found - shape.containers.begin());
      addContainer(i, status, sighting);
      ids[i] = status.containerID;
    }
  }
  for (std::size_t i = 0; i < ids.size(); ++i) {
    sighting.containers[i].changed = std::exchange(trails_[i].containerID, ids[i]) != ids[i];
  }

  // The last sighting is compared as it stands after its shift.
  Sighting last = sightings.back();
  for (std::size_t i = 0; i < ids.size(); ++i) {
    Count& restarts = last.api.status.containers[i].restarts;
    restarts = restarts.value() - last.containers[i].shift;
  }
  const bool wasRemoved =
      std::exchange(removed_, removed_ || event.type == kube::EventType::deleted);
  if (showsTheSame(last, sighting)) {
    sightings.back().lastEvent = event.number;
    if (sightings.back().event == 0) sightings.back().event = event.number;
    return;
  }
  if (wasRemoved) sighting.flaw = {"metadata", "the pod changes after it was removed"};
  sightings.push_back(std::move(sighting));
}

}  // namespace podproof::explain
