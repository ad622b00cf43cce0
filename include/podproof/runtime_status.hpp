// What the node knows of a pod's containers: the input from which a status is generated.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "podproof/pod.hpp"

namespace podproof {

/// One attempt to run a container, as the runtime records it.
struct ContainerInstance {
  enum class State : std::uint8_t { created, running, exited, unknown };
  std::string id;
  State state = State::created;
  std::int32_t exitCode = 0;
  std::string reason;
  std::string message;
  std::int32_t restartCount = 0;
  std::optional<Time> startedAt;
  std::optional<Time> finishedAt;
  bool inCurrentSandbox = true;
  bool operator==(const ContainerInstance&) const = default;
};

/// Why the last start failed or was put off, such as CrashLoopBackOff.
struct StartError {
  std::string reason;
  std::string message;
  bool operator==(const StartError&) const = default;
};

/// What the prober has for one kind of probe of one instance.
enum class ProbeView : std::uint8_t {
  noWorker,  // and no result
  noResult,  // though there is a worker
  unknown,   // the result with which a startup probe is seeded
  success,
  failure,
};

struct RuntimeContainer {
  /// Newest first. The last three fields are about the newest.
  std::vector<ContainerInstance> instances;
  std::optional<StartError> startError;
  ProbeView readiness = ProbeView::noWorker;
  ProbeView startup = ProbeView::noWorker;
  /// It was started before this kubelet was. Kubernetes 1.35 reads this; our manager need not.
  bool predatesKubelet = false;
  bool operator==(const RuntimeContainer&) const = default;
};

/// How far a resize has got. Each part that is set becomes a condition.
struct Resize {
  struct Cause {
    std::string reason;
    std::string message;

    bool operator==(const Cause&) const = default;
  };

  /// PodResizePending: the new size is not allocated. The reason is Deferred or Infeasible.
  std::optional<Cause> pending;
  /// PodResizeInProgress: it is allocated, and not applied. The reason is empty or Error.
  std::optional<Cause> inProgress;

  bool operator==(const Resize&) const = default;
};

struct RuntimeStatus {
  bool sandboxReady = false;
  /// By name. A container of which nothing is known needs no entry.
  std::map<std::string, RuntimeContainer> containers;
  std::string podIP;
  std::string hostIP;
  Resize resize;
  bool operator==(const RuntimeStatus&) const = default;
};

}  // namespace podproof
