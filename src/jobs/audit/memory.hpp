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

/// What is known of the postStart hook since the container was last shown running.
enum class PostStart : std::uint8_t { fine, mayHaveFailed, failed };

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
  std::uint32_t image = 0;
  /// The spec's image when `run` was first shown.
  std::uint32_t imageOfRun = 0;
  std::uint32_t wantedResources = 0;
  std::uint32_t actualResources = 0;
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
  /// The changes of its spec that may still restart it, whatever its policy.
  std::uint8_t restartsOwed = 0;
  /// It has been shown to have had more than one run.
  bool ranAgain = false;
  PostStart postStart = PostStart::fine;

  bool ready() const { return shown.ready.value(); }
};

/// A state that should pass. See `overdue`.
struct Wait {
  Rule rule;
  /// An index into the pod's containers, or -1.
  int container;
  std::uint64_t progress;
  /// 0 until an event gives the time.
  kube::Time since = 0;
  bool reported = false;
};

struct PodMemory {
  std::string reason;
  std::string nodeName;
  std::string podIP;
  std::vector<ContainerMemory> containers;
  std::vector<Wait> waits;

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
  int generation = 0;
  int observedGeneration = 0;
  /// A bit for each scheduling gate, by the hash of its name.
  std::uint32_t schedulingGates = 0;
  std::uint16_t schedulingGateCount = 0;
  kube::Phase phase = kube::Phase::none;
  /// False before the first event.
  bool seen = false;
  bool gatesOpen = false;
  bool resizing = false;
  bool deleting = false;
  /// The conditions AllContainersRestarting and DisruptionTarget are True.
  bool restartingAll = false;
  bool disrupted = false;
  /// Since the deletion began, a container was shown to stop.
  bool stoppedByDeletion = false;

  bool ready() const { return shown.ready.value() == model::Condition::True; }
  bool containersReady() const { return shown.containersReady.value() == model::Condition::True; }
  bool sandboxIsReady() const { return shown.sandboxReady.value() == model::Condition::True; }
  bool sandboxIsDown() const { return shown.sandboxReady.value() == model::Condition::False; }
  /// The node controller turns Ready to False and leaves the rest.
  bool nodeSeemsLost() const { return containersReady() && gatesOpen && !ready(); }
};

}  // namespace podproof::audit
