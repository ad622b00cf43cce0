#include "jobs/difftest/compare.hpp"

#include <algorithm>
#include <array>

#include "jobs/difftest/objects.hpp"

namespace podproof::difftest {
namespace {

constexpr std::array<std::string_view, 9> kubeletConditions{"PodReadyToStartContainers",
                                                            "Initialized",
                                                            "ContainersReady",
                                                            "Ready",
                                                            "PodScheduled",
                                                            "DisruptionTarget",
                                                            "AllContainersRestarting",
                                                            "PodResizePending",
                                                            "PodResizeInProgress"};

template <class Enum>
std::string spelt(Enum value, std::initializer_list<const char*> names) {
  return names.begin()[static_cast<std::size_t>(value)];
}

std::string show(const std::string& text) {
  if (text.size() <= 80) return "\"" + text + "\"";
  return "\"" + text.substr(0, 40) + "\"... (" + std::to_string(text.size()) + " bytes)";
}
std::string show(bool value) { return value ? "true" : "false"; }
std::string show(std::int64_t value) { return std::to_string(value); }
std::string show(Time time) { return "second " + std::to_string((time - epoch).count()); }
std::string show(Phase phase) {
  return spelt(phase, {"absent", "Pending", "Running", "Succeeded", "Failed", "Unknown"});
}
std::string show(ConditionStatus status) { return spelt(status, {"False", "True", "Unknown"}); }
std::string show(ContainerState::Kind kind) {
  return spelt(kind, {"absent", "waiting", "running", "terminated"});
}
std::string show(ApiRequest::Verb verb) { return spelt(verb, {"get", "patch", "delete"}); }
template <class T>
std::string show(const std::optional<T>& value) {
  return value ? show(*value) : "absent";
}

std::string joined(std::initializer_list<std::string_view> path) {
  std::string text;
  for (const std::string_view part : path) text += part;
  return text;
}

std::optional<ConditionStatus> statusOf(const Condition* condition) {
  return condition != nullptr ? std::optional(condition->status) : std::nullopt;
}

}  // namespace

void Comparison::differ(std::string field, std::string expected, std::string actual) {
  if (!difference_) difference_ = {std::move(field), std::move(expected), std::move(actual)};
}

template <class T>
void Comparison::values(Path path, const T& expected, const T& actual) {
  if (expected != actual) differ(joined(path), show(expected), show(actual));
}

template <class T>
void Comparison::words(Path path, const T& expected, const T& actual) {
  if (expected != actual && !wording_) wording_ = {joined(path), show(expected), show(actual)};
}

void Comparison::states(Path path, const ContainerState& expected, const ContainerState& actual) {
  if (expected.kind == actual.kind && expected.exitCode == actual.exitCode &&
      expected.reason == actual.reason)
    return;
  const std::string place = joined(path);
  values({place}, expected.kind, actual.kind);
  values<std::int64_t>({place, ".", show(expected.kind), ".exitCode"}, expected.exitCode,
                       actual.exitCode);
  words({place, ".", show(expected.kind), ".reason"}, expected.reason, actual.reason);
}

/// Only a state that comes from the runtime has them; a manager words its own as it likes.
void Comparison::copiedFields(Path path, const ContainerState& expected,
                              const ContainerState& actual) {
  if (!expected.startedAt && expected.message.empty()) return;
  if (expected.message == actual.message && expected.startedAt == actual.startedAt &&
      expected.finishedAt == actual.finishedAt)
    return;
  const std::string place = joined(path) + "." + show(expected.kind);
  words({place, ".message"}, expected.message, actual.message);
  words({place, ".startedAt"}, expected.startedAt, actual.startedAt);
  words({place, ".finishedAt"}, expected.finishedAt, actual.finishedAt);
}

void Comparison::entries(const std::string& place, const std::vector<ContainerStatus>& expected,
                         const std::vector<ContainerStatus>& actual) {
  values({place, ".length"}, std::ssize(expected), std::ssize(actual));
  for (std::size_t i = 0; i < std::min(expected.size(), actual.size()); ++i) {
    const ContainerStatus& want = expected[i];
    const ContainerStatus& got = actual[i];
    values({place, "[", std::to_string(i), "].name"}, want.name, got.name);
    states({place, "[", want.name, "].state"}, want.state, got.state);
    states({place, "[", want.name, "].lastState"}, want.lastState, got.lastState);
    values<std::int64_t>({place, "[", want.name, "].restartCount"}, want.restartCount,
                         got.restartCount);
    values({place, "[", want.name, "].containerID"}, want.containerID, got.containerID);
    values({place, "[", want.name, "].ready"}, want.ready, got.ready);
    values({place, "[", want.name, "].started"}, want.started.value_or(false),
           got.started.value_or(false));
    words({place, "[", want.name, "].image"}, want.image, got.image);
    if (want.containerID.empty()) continue;
    copiedFields({place, "[", want.name, "].state"}, want.state, got.state);
    copiedFields({place, "[", want.name, "].lastState"}, want.lastState, got.lastState);
    if (!want.state.containerID.empty())
      values({place, "[", want.name, "].state.terminated.containerID"}, want.state.containerID,
             got.state.containerID);
  }
}

void Comparison::conditions(const std::string& place, const PodStatus& expected,
                            const PodStatus& actual) {
  for (const std::string_view type : kubeletConditions) {
    const Condition* want = expected.condition(type);
    const Condition* got = actual.condition(type);
    values({place, ".conditions[", type, "].status"}, statusOf(want), statusOf(got));
    if (want != nullptr && got != nullptr &&
        (want->status == ConditionStatus::isFalse || type == "DisruptionTarget" ||
         type.starts_with("PodResize")) &&
        type != "AllContainersRestarting") {
      words({place, ".conditions[", type, "].reason"}, want->reason, got->reason);
    }
  }
  for (const Condition& got : actual.conditions) {
    if (actual.condition(got.type) != &got)
      differ(place + ".conditions[" + got.type + "]", "one", "several");
  }
}

void Comparison::statuses(const std::string& place, const PodStatus& expected,
                          const PodStatus& actual) {
  values({place, ".phase"}, expected.phase, actual.phase);
  words({place, ".reason"}, expected.reason, actual.reason);
  words({place, ".message is set"}, !expected.message.empty(), !actual.message.empty());
  // Every other message was handed to the manager.
  if (expected.reason != "DeadlineExceeded")
    words({place, ".message"}, expected.message, actual.message);
  words({place, ".podIP"}, expected.podIP, actual.podIP);
  words({place, ".hostIP"}, expected.hostIP, actual.hostIP);
  entries(place + ".initContainerStatuses", expected.initContainerStatuses,
          actual.initContainerStatuses);
  entries(place + ".containerStatuses", expected.containerStatuses, actual.containerStatuses);
  entries(place + ".ephemeralContainerStatuses", expected.ephemeralContainerStatuses,
          actual.ephemeralContainerStatuses);
  values({place, ".observedGeneration"}, expected.observedGeneration, actual.observedGeneration);
  conditions(place, expected, actual);
}

void Comparison::times(const std::string& place, const PodStatus& before, const PodStatus& actual,
                       Time now) {
  values({place, ".startTime"}, std::optional(before.startTime.value_or(now)), actual.startTime);
  for (const std::string_view type : kubeletConditions) {
    const Condition* old = before.condition(type);
    const Condition* got = actual.condition(type);
    if (got == nullptr) continue;
    values({place, ".conditions[", type, "].lastTransitionTime"},
           old != nullptr && old->status == got->status ? old->lastTransitionTime : now,
           got->lastTransitionTime);
  }
}

void Comparison::patchTimes(const PodStatus& snapshot, const PodStatus& fetched,
                            const PodStatus& actual, Time now) {
  for (const std::string_view type : kubeletConditions) {
    const Condition* got = actual.condition(type);
    if (got == nullptr) continue;
    const auto timeIn = [&](const PodStatus& status) {
      const Condition* old = status.condition(type);
      return old != nullptr && old->status == got->status ? old->lastTransitionTime : now;
    };
    const bool mergeSetsIt =
        type == "DisruptionTarget" || (isTerminal(actual.phase) && type.ends_with("Ready"));
    if (mergeSetsIt && got->lastTransitionTime == timeIn(fetched)) continue;
    values({"request.status.conditions[", type, "].lastTransitionTime"}, timeIn(snapshot),
           got->lastTransitionTime);
  }
}

void Comparison::preconditions(const protocol::Request& expected, const protocol::Request& actual) {
  values({"request.uid"}, expected.uid, actual.uid);
  values({"request.resourceVersion"}, expected.resourceVersion, actual.resourceVersion);
}

void Comparison::requests(const std::optional<protocol::Request>& expected,
                          const std::optional<protocol::Request>& actual) {
  const auto verb = [](const auto& request) {
    return request ? std::optional(request->verb) : std::nullopt;
  };
  values({"request"}, verb(expected), verb(actual));
  if (!expected || !actual) return;
  values({"request.namespace"}, expected->namespaceName, actual->namespaceName);
  values({"request.name"}, expected->name, actual->name);
  values({"request.gracePeriodSeconds"}, expected->gracePeriodSeconds, actual->gracePeriodSeconds);
  if (expected->verb != ApiRequest::Verb::patch) return;
  statuses("request.status", expected->status, actual->status);
  values({"request.status.startTime"}, expected->status.startTime, actual->status.startTime);
  for (const std::string_view type : {gateType, foreignType}) {
    if (const Condition* want = expected->status.condition(type)) {
      values({"request.status.conditions[", type, "].status"}, statusOf(want),
             statusOf(actual->status.condition(type)));
    }
  }
}

}  // namespace podproof::difftest
