#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "kube/event.hpp"
#include "model/api/status.hpp"
#include "results/audit_rules.hpp"

// What the rules remember of a pod between its events. A whole cluster has to fit, so values that
// are only ever compared are kept as hashes, with 0 for "none".
namespace podproof::audit {

struct ContainerMemory {
  std::string name;
  /// Of the state, and of the last termination.
  std::string reason;
  std::string lastReason;

  /// The run that is shown running or terminated.
  std::uint64_t run = 0;
  /// The newest run that has been shown, even if the status has since lost it.
  std::uint64_t newestRun = 0;
  /// The newest run for which the runtime gave an exit code.
  std::uint64_t endedRun = 0;
  std::uint64_t image = 0;
  std::uint64_t wantedResources = 0;
  std::uint64_t actualResources = 0;
  /// When it was first shown stopped, or running but not started; 0 if it is neither.
  kube::Time idleSince = 0;
  /// The rules that its present state breaks.
  RuleSet broken;

  /// As the model has it. The fields below keep what the model leaves out.
  model::ContainerStatus shown;
  int exitCode = 0;
  int endedCode = 0;
  int restartCount = 0;
  std::optional<int> lastExitCode;
  kube::StateKind kind = kube::StateKind::none;
  /// The pod's status has an entry for it.
  bool listed = false;
  std::optional<bool> started;
  /// A new image restarts a container under every policy.
  bool imageChanged = false;

  bool ready() const { return shown.ready.value(); }
};

struct PodMemory {
  std::string reason;
  std::string nodeName;
  std::string podIP;
  std::vector<ContainerMemory> containers;

  std::uint64_t version = 0;
  /// The latest time that the pod has shown.
  kube::Time clock = 0;
  kube::Time startTime = 0;
  /// The rules that the pod's present state breaks.
  RuleSet broken;
  /// Those that were ever reported for it, by severity.
  std::array<RuleSet, 3> reported;

  /// As the model has it, without the containers.
  model::Status shown{0};
  std::optional<int> gracePeriod;
  kube::Phase phase = kube::Phase::none;
  /// False before the first event.
  bool seen = false;
  bool gatesOpen = false;
  bool resizing = false;
  bool deleting = false;
  /// Since the deletion began, a container was shown to stop.
  bool stoppedByDeletion = false;

  bool ready() const { return shown.ready.value() == model::Condition::True; }
  bool containersReady() const { return shown.containersReady.value() == model::Condition::True; }
};

}  // namespace podproof::audit
