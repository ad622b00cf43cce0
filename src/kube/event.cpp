#include "kube/event.hpp"

#include <algorithm>
#include <charconv>

#include "support/fields/time.hpp"

namespace podproof::kube {

std::string formatTime(Time time) {
  return fields::printTime(fields::Time(std::chrono::seconds(time)));
}

bool RestartRule::matches(int exitCode) const {
  return (std::ranges::find(exitCodes, exitCode) != exitCodes.end()) != negated;
}

const Condition* Event::condition(std::string_view conditionType) const {
  for (const Condition& candidate : conditions) {
    if (candidate.type == conditionType) return &candidate;
  }
  return nullptr;
}

bool Event::isTrue(std::string_view conditionType) const {
  const Condition* found = condition(conditionType);
  return found != nullptr && found->isTrue;
}

std::uint64_t Event::versionNumber() const {
  std::uint64_t version = 0;
  const char* last = resourceVersion.data() + resourceVersion.size();
  return std::from_chars(resourceVersion.data(), last, version).ptr == last ? version : 0;
}

Time Event::latestTime() const {
  Time latest = std::max({writtenAt, creationTimestamp, startTime});
  if (deletionTimestamp && deletionGracePeriodSeconds) {
    latest = std::max(latest, *deletionTimestamp - *deletionGracePeriodSeconds);
  }
  for (const Condition& condition : conditions) {
    latest = std::max(latest, condition.lastTransitionTime);
  }
  for (const auto* statuses :
       {&initContainerStatuses, &containerStatuses, &ephemeralContainerStatuses}) {
    for (const ContainerStatus& status : *statuses) {
      latest = std::max(
          {latest, status.state.startedAt, status.state.finishedAt, status.lastState.finishedAt});
    }
  }
  return latest;
}

}  // namespace podproof::kube
