// The fields of a Pod that podproof reads. To read another, add a member and a line in the
// `eachField` below it. A member is a string, an int, a bool, a Time (as any int64_t is), a struct
// with `eachField`, or an optional or a vector of one of these.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "kube/time.hpp"

namespace podproof::kube {

enum class EventType : std::uint8_t {
  /// A bare pod, as `kubectl get -w` prints it.
  untyped,
  added,
  modified,
  deleted,
  /// From a List or a read request: versions before it may be missing.
  listed
};

enum class Phase : std::uint8_t { none, pending, running, succeeded, failed, unknown };
enum class RestartPolicy : std::uint8_t { always, onFailure, never };
enum class StateKind : std::uint8_t { none, waiting, running, terminated };

// As the API spells them.
constexpr std::array<std::string_view, 6> phaseNames{"",          "Pending", "Running",
                                                     "Succeeded", "Failed",  "Unknown"};
constexpr std::array<std::string_view, 3> policyNames{"Always", "OnFailure", "Never"};

inline std::string_view nameOf(Phase phase) { return phaseNames[static_cast<std::size_t>(phase)]; }
inline std::string_view nameOf(RestartPolicy policy) {
  return policyNames[static_cast<std::size_t>(policy)];
}

inline bool isTerminal(Phase phase) { return phase == Phase::succeeded || phase == Phase::failed; }

/// An object in the JSON whose fields are members of the struct around it.
template <class EachField>
struct Nested {
  EachField eachField;
};
template <class EachField>
Nested(EachField) -> Nested<EachField>;

struct Probe {
  int initialDelaySeconds = 0;
  int periodSeconds = 10;
  int timeoutSeconds = 1;
  int failureThreshold = 3;

  void eachField(auto visit) {
    visit("initialDelaySeconds", initialDelaySeconds);
    visit("periodSeconds", periodSeconds);
    visit("timeoutSeconds", timeoutSeconds);
    visit("failureThreshold", failureThreshold);
  }
};

struct RestartRule {
  /// The action is RestartAllContainers rather than Restart.
  bool restartsAll = false;
  /// The operator is NotIn rather than In.
  bool negated = false;
  std::vector<int> exitCodes;

  bool matches(int exitCode) const;
};

/// The quantities that can be resized in place, as written.
struct Resources {
  std::string cpuRequest;
  std::string cpuLimit;
  std::string memoryRequest;
  std::string memoryLimit;

  void eachField(auto visit) {
    visit("requests", Nested{[this](auto inner) {
            inner("cpu", cpuRequest);
            inner("memory", memoryRequest);
          }});
    visit("limits", Nested{[this](auto inner) {
            inner("cpu", cpuLimit);
            inner("memory", memoryLimit);
          }});
  }

  bool operator==(const Resources&) const = default;
};

/// What a hook does is not read.
struct Hook {
  void eachField(auto /*visit*/) {}
};

struct ResizePolicy {
  std::string resourceName;
  std::string restartPolicy;

  void eachField(auto visit) {
    visit("resourceName", resourceName);
    visit("restartPolicy", restartPolicy);
  }
};

struct SchedulingGate {
  std::string name;

  void eachField(auto visit) { visit("name", name); }
};

/// A container of the spec.
struct Container {
  std::string name;
  std::string image;
  /// Its own policy. Always makes an init container a sidecar.
  std::optional<RestartPolicy> restartPolicy;
  std::vector<RestartRule> restartRules;
  std::optional<Probe> startupProbe;
  std::optional<Probe> readinessProbe;
  std::optional<Probe> livenessProbe;
  Resources resources;
  std::vector<ResizePolicy> resizePolicy;
  std::optional<Hook> postStart;
  std::optional<Hook> preStop;

  void eachField(auto visit) {
    visit("name", name);
    visit("image", image);
    visit("restartPolicy", restartPolicy);
    visit("restartPolicyRules", restartRules);
    visit("startupProbe", startupProbe);
    visit("readinessProbe", readinessProbe);
    visit("livenessProbe", livenessProbe);
    visit("resources", resources);
    visit("resizePolicy", resizePolicy);
    visit("lifecycle", Nested{[this](auto inner) {
            inner("postStart", postStart);
            inner("preStop", preStop);
          }});
  }
};

struct ContainerState {
  StateKind kind = StateKind::none;
  int exitCode = 0;
  std::string reason;
  /// Only a terminated state has its own.
  std::string containerID;
  Time startedAt = 0;
  Time finishedAt = 0;

  /// Those below `waiting`, `running` or `terminated`.
  void eachField(auto visit) {
    visit("exitCode", exitCode);
    visit("reason", reason);
    visit("containerID", containerID);
    visit("startedAt", startedAt);
    visit("finishedAt", finishedAt);
  }
};

struct ContainerStatus {
  std::string name;
  ContainerState state;
  ContainerState lastState;
  std::string containerID;
  int restartCount = 0;
  bool ready = false;
  /// Absent before 1.16.
  std::optional<bool> started;
  Resources resources;

  void eachField(auto visit) {
    visit("name", name);
    visit("state", state);
    visit("lastState", lastState);
    visit("containerID", containerID);
    visit("restartCount", restartCount);
    visit("ready", ready);
    visit("started", started);
    visit("resources", resources);
  }
};

struct Condition {
  std::string type;
  /// False stands for both False and Unknown.
  bool isTrue = false;
  std::string reason;
  Time lastTransitionTime = 0;
  /// Read only for DisruptionTarget.
  std::string message;

  void eachField(auto visit) {
    visit("type", type);
    visit("reason", reason);
    visit("lastTransitionTime", lastTransitionTime);
  }
};

/// One version of one pod.
struct Event {
  EventType type = EventType::untyped;
  /// From 1, across all inputs. BOOKMARK and ERROR events have numbers too.
  std::uint64_t number = 0;
  std::string file;
  std::uint64_t line = 0;

  std::string uid;
  std::string namespaceName;
  std::string name;
  std::string resourceVersion;
  /// 0 before 1.33.
  int generation = 0;
  Time creationTimestamp = 0;
  std::optional<Time> deletionTimestamp;
  std::optional<int> deletionGracePeriodSeconds;
  std::vector<std::string> finalizers;
  /// The API's copy of a static pod.
  bool mirror = false;
  /// The newest time in managedFields, or the time of the audit log's entry.
  Time writtenAt = 0;
  /// The manager in managedFields that wrote the status last.
  std::string statusWriter;
  /// When it did; 0 if that is not known.
  Time statusWrittenAt = 0;

  void eachMetadataField(auto visit) {
    visit("uid", uid);
    visit("namespace", namespaceName);
    visit("name", name);
    visit("resourceVersion", resourceVersion);
    visit("generation", generation);
    visit("creationTimestamp", creationTimestamp);
    visit("deletionTimestamp", deletionTimestamp);
    visit("deletionGracePeriodSeconds", deletionGracePeriodSeconds);
    visit("finalizers", finalizers);
  }

  std::string nodeName;
  RestartPolicy restartPolicy = RestartPolicy::always;
  std::optional<int> activeDeadlineSeconds;
  int terminationGracePeriodSeconds = 30;
  /// Their condition types.
  std::vector<std::string> readinessGates;
  std::vector<Container> initContainers;
  std::vector<Container> containers;
  std::vector<Container> ephemeralContainers;
  std::vector<SchedulingGate> schedulingGates;
  /// Those of the pod as a whole.
  Resources resources;

  void eachSpecField(auto visit) {
    visit("nodeName", nodeName);
    visit("restartPolicy", restartPolicy);
    visit("activeDeadlineSeconds", activeDeadlineSeconds);
    visit("terminationGracePeriodSeconds", terminationGracePeriodSeconds);
    visit("initContainers", initContainers);
    visit("containers", containers);
    visit("ephemeralContainers", ephemeralContainers);
    visit("schedulingGates", schedulingGates);
    visit("resources", resources);
  }

  Phase phase = Phase::none;
  std::string reason;
  std::string podIP;
  /// `status.resize`, which conditions replaced in 1.33.
  std::string resize;
  int observedGeneration = 0;
  Time startTime = 0;
  std::vector<Condition> conditions;
  std::vector<ContainerStatus> initContainerStatuses;
  std::vector<ContainerStatus> containerStatuses;
  std::vector<ContainerStatus> ephemeralContainerStatuses;

  void eachStatusField(auto visit) {
    visit("phase", phase);
    visit("reason", reason);
    visit("podIP", podIP);
    visit("resize", resize);
    visit("observedGeneration", observedGeneration);
    visit("startTime", startTime);
    visit("conditions", conditions);
    visit("initContainerStatuses", initContainerStatuses);
    visit("containerStatuses", containerStatuses);
    visit("ephemeralContainerStatuses", ephemeralContainerStatuses);
  }

  /// Null if the pod has no such condition.
  const Condition* condition(std::string_view conditionType) const;
  bool isTrue(std::string_view conditionType) const;
  /// Deleted with no grace left: only finalizers can still keep the pod.
  bool graceIsOver() const { return deletionTimestamp && deletionGracePeriodSeconds == 0; }
  /// The event cannot be older than any time in it.
  Time latestTime() const;
  /// 0 if the resourceVersion is not a number.
  std::uint64_t versionNumber() const;
};

}  // namespace podproof::kube
