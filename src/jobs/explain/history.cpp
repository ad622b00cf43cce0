#include "jobs/explain/history.hpp"

#include <algorithm>
#include <utility>

#include "bridge/container_status.hpp"
#include "bridge/exits.hpp"
#include "bridge/pod_status.hpp"
#include "bridge/reasons.hpp"
#include "bridge/shape.hpp"

namespace podproof::explain {
namespace {

using namespace model;

/// More restarts than this between two events are explained like this many.
constexpr int longestJump = 2;
constexpr int highestLevel = 9;
constexpr int lowestShifted = 4;

void setPodFields(const kube::Event& event, Sighting& sighting) {
  // A watcher sees every pod with grace period 0 before it goes, as if a finalizer held it.
  sighting.api.life = std::min(bridge::readLife(event), Life::expired);
  Status status = bridge::readPodFields(event);
  status.containers.resize(sighting.containers.size());
  // They are not compared, so a change of them makes no sighting.
  status.hasStartTime = false;
  status.unready = Unready::ordinary;
  sighting.foreignDisruption =
      event.condition(bridge::disruptionType) != nullptr && !status.disruptionTarget.value();
  sighting.api.status = status;
}

bool showsTheSame(Sighting before, const Sighting& now) {
  before.api.status.observedGeneration = now.api.status.observedGeneration;
  return !now.flaw && ir::flatten(before.api) == ir::flatten(now.api) &&
         std::ranges::none_of(now.containers, [](const Identity& container) {
           return container.changed || container.shift != 0;
         });
}

}  // namespace

std::string Sighting::key() const {
  std::string text{static_cast<char>(afterGap), static_cast<char>(foreignDisruption),
                   static_cast<char>(flaw.has_value())};
  for (const ir::NodeId value : ir::flatten(api)) text += static_cast<char>(value);
  for (const Identity& container : containers) {
    text += {static_cast<char>(container.hasID), static_cast<char>(container.changed),
             static_cast<char>(container.showsStarted), static_cast<char>(container.shift)};
    text += std::to_string(container.offset) + ",";
  }
  return text;
}

History::History(const kube::Event& first)
    : uid(first.uid),
      name(first.name),
      namespaceName(first.namespaceName),
      shape(bridge::shapeOf(first)),
      edits_(first, shape) {
  for (const kube::Container* container : bridge::containersOf(first))
    trails_.push_back({container->restartRules});
  // A deletion raises it too, and older releases have none.
  mayHideEdits = first.generation == 0 || first.generation > (first.deletionTimestamp ? 2 : 1);
  shape.finalizer = true;  // see setPodFields
  sightings.emplace_back(shape.containers.size()).api.placement = shape.placement;
}

/// They join the shape as if they had been foreseen.
void History::addEphemeralContainers(const kube::Event& event) {
  for (const kube::Container& added : event.ephemeralContainers) {
    if (std::ranges::count(shape.containers, added.name, &ContainerShape::name) > 0) continue;
    shape.containers.push_back({added.name, Role::ephemeral});
    trails_.emplace_back();
    for (Sighting& sighting : sightings) {
      sighting.containers.emplace_back();
      sighting.api.spec.containers.emplace_back();
      sighting.api.status.containers.emplace_back();
    }
  }
}

Sighting History::settled() const {
  Sighting last = sightings.back();
  for (std::size_t i = 0; i < last.containers.size(); ++i) {
    Identity& container = last.containers[i];
    Count& restarts = last.api.status.containers[i].restarts;
    restarts = restarts.value() - container.shift;
    container.offset += std::exchange(container.shift, 0);
    container.changed = false;
  }
  return last;
}

/// Each comes before whatever else the event shows, since the kubelet can be late to see it.
void History::addEdits(const kube::Event& event) {
  for (const Edits::Version& version : edits_.follow(event, shape)) {
    Sighting edited = settled();
    edited.event = edited.lastEvent = event.number;
    edited.afterGap = false;
    edited.api.placement = version.placement;
    edited.api.spec = version.spec;
    edited.api.status.observedGeneration = 0;
    sightings.push_back(std::move(edited));
  }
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
  model::ContainerStatus& entry = sighting.api.status.containers[i];
  entry = bridge::readEntry(status, shape.containers[i].role, trails_[i].rules);
  const bool fell = !status.containerID.empty() && status.containerID == trails_[i].containerID &&
                    status.restartCount < trails_[i].restarts;
  // An exit that the kubelet only inferred counts as a restart until the runtime says otherwise.
  const bool wasInferred =
      std::exchange(trails_[i].inferred, entry.code().in(Exit::lost, Exit::reset).value());
  addCount(i, status.restartCount, sighting);
  sighting.containers[i].hasID = !status.containerID.empty();
  sighting.containers[i].showsStarted = status.started.has_value();

  showsStartError =
      showsStartError ||
      (entry.state.value() == Shown::blocked && status.state.reason != "CrashLoopBackOff" &&
       status.state.reason != "RunContainerError" && status.state.reason != "PostStartHookError");
  const auto flaw = [&](const char* field, const std::string& why) {
    sighting.flaw = {status.name + "." + field, why};
  };
  if (status.restartCount < 0) flaw("restartCount", "it is negative");
  if (fell && !wasInferred && !sighting.afterGap) flaw("restartCount", "it falls within one run");
  std::map<std::string, int> exits;
  for (const auto& [field, state] :
       {std::pair{"state", &status.state}, {"lastState", &status.lastState}}) {
    const std::string code = std::to_string(state->exitCode);
    if (!bridge::reasonFitsCode(*state))
      flaw(field, "the reason " + state->reason + " does not go with the exit code " + code);
    if (bridge::exitOf(*state) != Exit::error || state->containerID.empty()) continue;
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
  hasFinalizer = hasFinalizer || !event.finalizers.empty();
  const kube::Condition* target = event.condition(bridge::disruptionType);
  evictedThroughApi = evictedThroughApi || (target != nullptr && target->isTrue &&
                                            target->reason == bridge::disruptedByEvictionApi);
  if (target != nullptr && target->reason == bridge::disruptedByKubelet)
    disruptedBy = bridge::faultBehind(target->message);
  addEphemeralContainers(event);
  addEdits(event);
  Sighting sighting(shape.containers.size());
  sighting.event = sighting.lastEvent = event.number;
  // A pod is added again only after a relist, and a bare pod carries no sign of one.
  sighting.afterGap = events++ == 0 || (event.type != kube::EventType::modified &&
                                        event.type != kube::EventType::deleted &&
                                        event.type != kube::EventType::untyped);
  setPodFields(event, sighting);
  sighting.api.placement = edits_.now().placement;
  sighting.api.spec = edits_.now().spec;
  // The scheduler sets it too, and what changed in a gap is not known.
  const bool kubelets = !sighting.foreignDisruption && event.startTime != 0 && !sighting.afterGap;
  sighting.api.status.observedGeneration = kubelets ? edits_.observedGeneration(event) : 0;
  shape.observedGeneration |= sighting.api.status.observedGeneration.value() != 0;
  if (event.generation > 0 && event.observedGeneration > event.generation)
    sighting.flaw = {"observedGeneration", "it is ahead of metadata.generation"};

  std::vector<std::string> ids(trails_.size());
  for (const auto* statuses : {&event.initContainerStatuses, &event.containerStatuses,
                               &event.ephemeralContainerStatuses}) {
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

  const bool wasRemoved =
      std::exchange(removed_, removed_ || event.type == kube::EventType::deleted);
  if (showsTheSame(settled(), sighting)) {
    sightings.back().lastEvent = event.number;
    if (sightings.back().event == 0) sightings.back().event = event.number;
    return;
  }
  if (wasRemoved) sighting.flaw = {"metadata", "the pod changes after it was removed"};
  sightings.push_back(std::move(sighting));
}

}  // namespace podproof::explain
