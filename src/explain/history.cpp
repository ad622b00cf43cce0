#include "explain/history.hpp"

#include <algorithm>
#include <utility>

namespace podproof::explain {
namespace {

using namespace model;

/// More restarts than this between two events are explained like this many.
constexpr int longestJump = 2;
constexpr int highestLevel = 9;
constexpr int lowestShifted = 4;

Policy policyOf(pod::RestartPolicy policy) {
  return policy == pod::RestartPolicy::always  ? Policy::Always
         : policy == pod::RestartPolicy::never ? Policy::Never
                                               : Policy::OnFailure;
}

ContainerShape shapeOf(const pod::Container& container, bool isInit) {
  ContainerShape shape{container.name, isInit ? Role::init : Role::app};
  if (container.restartPolicy) shape.policy = policyOf(*container.restartPolicy);
  if (isInit && shape.policy == Policy::Always) {
    shape.role = Role::sidecar;
    shape.policy.reset();
  }
  for (const pod::RestartRule& rule : container.restartRules) {
    const std::vector<int>& codes = rule.exitCodes;
    shape.rules.push_back(
        {rule.restartsAll, rule.matches(0),
         rule.negated || std::ranges::any_of(codes, [](int code) { return code != 0; })});
  }
  const std::vector<Answer> either{Answer::ok, Answer::error};
  if (container.startupProbe) shape.startup = either;
  if (container.readinessProbe) shape.readiness = either;
  if (container.livenessProbe) shape.liveness = either;
  return shape;
}

Exit exitOf(const pod::ContainerState& state) {
  if (state.kind != pod::StateKind::terminated) return Exit::none;
  if (state.exitCode == 0) return state.reason.empty() ? Exit::invented : Exit::success;
  if (state.reason == "ContainerStatusUnknown") return Exit::lost;
  if (state.reason == "Unknown") return Exit::rebooted;
  return state.reason == "StartError" || state.reason == "ContainerCannotRun" ? Exit::startError
                                                                              : Exit::error;
}

bool reasonFitsCode(const pod::ContainerState& state) {
  if (state.kind != pod::StateKind::terminated) return true;
  if (state.reason == "ContainerStatusUnknown") return state.exitCode == 137;
  if (state.reason == "Completed") return state.exitCode == 0;
  return state.exitCode != 0 ||
         (state.reason != "Error" && state.reason != "Unknown" && state.reason != "StartError");
}

Shown shownOf(const pod::ContainerState& state) {
  if (state.kind == pod::StateKind::running) return Shown::running;
  if (state.kind == pod::StateKind::terminated) return Shown::terminated;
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

void setPodFields(const pod::Event& event, Sighting& sighting) {
  const auto value = [&](std::string_view type) {
    return event.condition(type) == nullptr ? Condition::absent : condition(event.isTrue(type));
  };
  const bool over = event.type == pod::EventType::deleted || event.graceIsOver();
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
  if (const pod::Condition* target = event.condition("DisruptionTarget")) {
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

History::History(const pod::Event& first)
    : uid(first.uid), name(first.name), namespaceName(first.namespaceName) {
  shape.policy = policyOf(first.restartPolicy);
  for (const pod::Container& container : first.initContainers)
    shape.containers.push_back(shapeOf(container, true));
  for (const pod::Container& container : first.containers)
    shape.containers.push_back(shapeOf(container, false));
  shape.readinessGate = !first.readinessGates.empty();
  shape.isStatic = first.mirror;
  // A watcher sees every pod with grace period 0 before it goes, as if a finalizer held it.
  shape.finalizer = true;
  trails_.resize(shape.containers.size());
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

void History::addContainer(std::size_t i, const pod::ContainerStatus& status, Sighting& sighting) {
  ContainerStatus& entry = sighting.api.status.containers[i];
  entry = {shownOf(status.state), exitOf(status.state),          exitOf(status.lastState), 0, 0,
           status.ready,          status.started.value_or(false)};
  addCount(i, status.restartCount, sighting);
  sighting.containers[i].hasID = !status.containerID.empty();
  sighting.containers[i].showsStarted = status.started.has_value();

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

void History::add(const pod::Event& event) {
  hasDeadline = hasDeadline || event.activeDeadlineSeconds.has_value();
  Sighting sighting(shape.containers.size());
  sighting.event = sighting.lastEvent = event.number;
  // A pod is added again only after a relist, and a bare pod carries no sign of one.
  sighting.afterGap = events++ == 0 || (event.type != pod::EventType::modified &&
                                        event.type != pod::EventType::deleted &&
                                        event.type != pod::EventType::untyped);
  setPodFields(event, sighting);

  std::vector<std::string> ids(trails_.size());
  for (const auto* statuses : {&event.initContainerStatuses, &event.containerStatuses}) {
    for (const pod::ContainerStatus& status : *statuses) {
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
      std::exchange(removed_, removed_ || event.type == pod::EventType::deleted);
  if (showsTheSame(last, sighting)) {
    sightings.back().lastEvent = event.number;
    if (sightings.back().event == 0) sightings.back().event = event.number;
    return;
  }
  if (wasRemoved) sighting.flaw = {"metadata", "the pod changes after it was removed"};
  sightings.push_back(std::move(sighting));
}

}  // namespace podproof::explain
