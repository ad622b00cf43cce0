// Everything that is fixed while one model is explored.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "engine/ir/record.hpp"
#include "model/faults.hpp"
#include "model/releases/cluster.hpp"

namespace podproof::model {

PODPROOF_ENUM(Policy, Always, OnFailure, Never)
PODPROOF_ENUM(Role, app, init, sidecar, ephemeral)
PODPROOF_ENUM(Owner, none, DaemonSet, ReplicaSet)
/// `byResource`: it restarts for one of CPU and memory.
PODPROOF_ENUM(ResizePolicy, NotRequired, RestartContainer, byResource)
/// `gated`: it has a scheduling gate. `unbound`: it waits for the scheduler.
PODPROOF_ENUM(Placement, bound, unbound, gated)
/// How a probed container can answer. Whatever a redirect points to is failing.
PODPROOF_ENUM(Answer, ok, error, redirectToSameHost, redirectToOtherHost)

/// How a run ended. `lost` is 137 with reason ContainerStatusUnknown; `rebooted` is the runtime's
/// 255; `invented` is a 0 that does not come from the runtime. `retryable` and `restartsAll` are
/// error codes that a rule of the container answers with Restart and with RestartAllContainers.
/// `reset` is the 137 with which the kubelet reports what the latter has removed.
PODPROOF_ENUM(Exit, none, success, error, lost, rebooted, startError, invented, retryable,
              oomKilled, restartsAll, reset)

struct ContainerShape {
  std::string name;
  Role role = Role::app;
  /// Its own restartPolicy, unless it is a sidecar.
  std::optional<Policy> policy;
  bool canSucceed = true;
  /// Any container can be killed, whatever this says.
  bool canFail = true;
  /// False for a server, which exits only when it is told to.
  bool finishes = true;
  /// For each probe, the answers that it can get. Empty if there is no such probe.
  std::vector<Answer> readiness;
  std::vector<Answer> liveness;
  std::vector<Answer> startup;
  /// The exits that its restartPolicyRules answer with a restart, whatever its policy says.
  std::vector<Exit> restartOn;
  /// The exits that they answer with RestartAllContainers.
  std::vector<Exit> restartAllOn;
  bool postStart = false;
  bool preStop = false;
  ResizePolicy resizePolicy = ResizePolicy::NotRequired;
};

/// A larger pod is refused: a container's index must be one of the model's values.
constexpr std::size_t mostContainers = ir::valueLimit;

struct PodShape {
  Policy policy = Policy::Always;
  /// Init containers and sidecars in the order of the spec, then the app containers, then the
  /// ephemeral ones that a client may add.
  std::vector<ContainerShape> containers;
  bool readinessGate = false;
  bool finalizer = false;
  /// Defined by a file on the node; the API object is its mirror.
  bool isStatic = false;
  /// The controller that counts the pod as available after minReadySeconds.
  Owner owner = Owner::none;
  /// Of the new pod.
  Placement placement = Placement::bound;
  /// Keep count of the generation, even if only a deletion can raise it.
  bool observedGeneration = false;

  /// "Always: init setup, app web (readiness)".
  std::string describe() const;
};

/// An empty budget is no limit.
using Budget = std::optional<int>;

struct Bounds {
  /// Exits and probe failures, in the whole pod, that the kubelet answers with a restart.
  /// Restarts that a fault forces do not count.
  Budget restarts = 1;
  /// The faults that can happen, and how often each.
  std::map<Fault, Budget> faults;
  /// How many faults can happen in one run.
  Budget totalFaults;

  /// Restart counts stop here. By default it is more than the budgets let them reach.
  std::optional<int> countLimit;

  /// The most faults that a run can have.
  Budget mostFaults() const;
  /// "1 restart, any 2 of the faults delete, reboot".
  std::string describe() const;
  /// "1 restart, 2 faults".
  std::string inShort() const;
};

struct Config {
  Cluster cluster;
  PodShape pod;
  Bounds bounds;

  bool has(Switch which) const { return cluster.has(which); }
  bool allows(Fault fault) const {
    return bounds.faults.contains(fault) && bounds.mostFaults() != 0;
  }

  /// The indices of all containers, and of those in a role.
  std::vector<std::size_t> all() const;
  std::vector<std::size_t> inRole(Role role) const;
  /// Plain init containers and sidecars.
  std::vector<std::size_t> inits() const;
  std::vector<std::size_t> apps() const { return inRole(Role::app); }
  /// App containers and sidecars: what is probed, and must be ready.
  bool serves(std::size_t container) const;
  /// A plain init container or a sidecar.
  bool initializes(std::size_t container) const;
  /// Before sidecars existed, one was a plain init container.
  Role role(std::size_t container) const;
  Policy policy(std::size_t container) const;
  /// Its `restartOn`, if the release knows such rules.
  std::vector<Exit> restartOn(std::size_t container) const;
  std::vector<Exit> restartAllOn(std::size_t container) const;
  /// Its policy or a rule of its own restarts it after some exit.
  bool canRestart(std::size_t container) const;
  /// AllContainersCouldRestart.
  bool canRestartAll() const;
  /// Some container has a policy or rules that count instead of the pod's policy.
  bool hasOwnPolicies() const;

  bool changesImages() const { return allows(Fault::imageChange) && !pod.isStatic; }
  bool resizes() const {
    return allows(Fault::resize) && has(Switch::inPlaceResize) && !pod.isStatic;
  }
  bool tracksGeneration() const;
  Placement placement() const;

  /// "Never: app 'web'; 1 restart, no faults".
  std::string podAndBounds() const { return pod.describe() + "; " + bounds.describe(); }

  /// Restart counts stop at this value, and container IDs start again after it.
  int countLimit() const;
  bool listingOverwrites() const;
};

}  // namespace podproof::model
