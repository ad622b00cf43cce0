// The part of the Kubernetes Pod object that bears on its lifecycle.
#pragma once

#include <chrono>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace podproof {

/// Whole seconds, as in the Kubernetes API.
using Time = std::chrono::sys_seconds;

enum class RestartPolicy : std::uint8_t { always, onFailure, never };

struct RestartRule {
  enum class Operator : std::uint8_t { in, notIn };
  enum class Action : std::uint8_t { restart, restartAllContainers };
  Operator op = Operator::in;
  std::vector<std::int32_t> exitCodes;
  Action action = Action::restart;
  bool operator==(const RestartRule&) const = default;
};

struct Container {
  std::string name;
  std::string image;
  /// Outranks the pod's policy. Always makes an init container a sidecar.
  std::optional<RestartPolicy> restartPolicy;
  /// These count only if `restartPolicy` is set.
  std::vector<RestartRule> restartPolicyRules;
  bool hasStartupProbe = false;
  bool hasReadinessProbe = false;
  bool hasLivenessProbe = false;
  bool operator==(const Container&) const = default;
};

struct PodSpec {
  RestartPolicy restartPolicy = RestartPolicy::always;
  std::vector<Container> initContainers;
  std::vector<Container> containers;
  /// Condition types.
  std::vector<std::string> readinessGates;
  std::optional<std::int64_t> activeDeadlineSeconds;
  std::vector<Container> ephemeralContainers;
  bool operator==(const PodSpec&) const = default;
};

struct ContainerState {
  enum class Kind : std::uint8_t { none, waiting, running, terminated };
  Kind kind = Kind::none;
  std::string reason;              // waiting, terminated
  std::string message;             // waiting, terminated
  std::int32_t exitCode = 0;       // terminated
  std::optional<Time> startedAt;   // running, terminated
  std::optional<Time> finishedAt;  // terminated
  std::string containerID;         // terminated

  bool isWaiting() const { return kind == Kind::waiting; }
  bool isRunning() const { return kind == Kind::running; }
  bool isTerminated() const { return kind == Kind::terminated; }
  bool operator==(const ContainerState&) const = default;
};

struct ContainerStatus {
  std::string name;
  ContainerState state;
  ContainerState lastState;
  bool ready = false;
  std::optional<bool> started;
  std::int32_t restartCount = 0;
  std::string containerID;
  std::string image;
  bool operator==(const ContainerStatus&) const = default;
};

enum class ConditionStatus : std::uint8_t { isFalse, isTrue, unknown };

struct Condition {
  std::string type;
  ConditionStatus status = ConditionStatus::isFalse;
  std::string reason;
  std::string message;
  std::optional<Time> lastProbeTime;
  std::optional<Time> lastTransitionTime;
  bool operator==(const Condition&) const = default;
};

enum class Phase : std::uint8_t { unset, pending, running, succeeded, failed, unknown };

constexpr bool isTerminal(Phase phase) {
  return phase == Phase::succeeded || phase == Phase::failed;
}

struct PodStatus {
  Phase phase = Phase::unset;
  std::string reason;
  std::string message;
  std::vector<Condition> conditions;
  std::optional<Time> startTime;
  std::string podIP;
  std::string hostIP;
  std::vector<ContainerStatus> initContainerStatuses;
  std::vector<ContainerStatus> containerStatuses;
  std::vector<ContainerStatus> ephemeralContainerStatuses;
  /// 0 if there is none.
  std::int64_t observedGeneration = 0;

  /// Null if there is none.
  const Condition* condition(std::string_view type) const;
  /// The entry of a container of any kind. Null if there is none.
  const ContainerStatus* container(std::string_view name) const;
  bool operator==(const PodStatus&) const = default;
};

struct PodMetadata {
  std::string name;
  std::string namespaceName;
  std::string uid;
  std::string resourceVersion;
  std::optional<Time> deletionTimestamp;
  /// The kubelet has the pod from a file or a URL, not from the API server.
  bool isStatic = false;
  /// The API object that stands for a static pod.
  bool isMirror = false;
  /// 0 if there is none.
  std::int64_t generation = 0;
  bool operator==(const PodMetadata&) const = default;
};

struct Pod {
  PodMetadata metadata;
  PodSpec spec;
  PodStatus status;
  bool operator==(const Pod&) const = default;
};

}  // namespace podproof
