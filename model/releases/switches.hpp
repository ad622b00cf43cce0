#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

namespace podproof::model {

/// One change of behaviour. On means "after the change".
enum class Switch : std::uint8_t {
  terminateUsesCache,
  deleteWaitsForVolumes,
  deleteWaitsForContainers,
  keepTerminatedEntry,
  kubeletTransitionCheck,
  apiTransitionCheck,
  pinTerminalFromPodCopy,
  patchStatus,
  containersReadyAndGates,
  localRedirectsOnly,
  getPodsOverwrites,
  daemonSetSkewRecheck,
  getPodsStaticOnly,
  patchCarriesUID,
  terminateNeverZero,
  skipEmptyPatch,
  inferExitWhenDeleted,
  unknownBecomes137,
  gracefulShutdown,
  terminalPodsSync,
  runningAppEndsInit,
  inferExitAlways,
  restartCountFromLogs,
  workerStages,
  keepCachedTerminal,
  delayTerminalPhase,
  terminateRespectsInit,
  createdIsWaiting,
  terminalNotReady,
  podGCMarksFailed,
  kubeletDisruptionTarget,
  terminalBeforeDelete,
  coalescedWriter,
  sidecars,
  sandboxCondition,
  sidecarMayRevive,
  terminalSkipsAdmission,
  reinitPendingPlain,
  successNeedsExit,
  reinitPendingSidecar,
  containerRestartRules,
  keepReadyOnRestart,
  sidecarProbesSurvive,
  sidecarStartupReseeded,
  inferInitSuccess,
  // The fixes that only `reference` has.
  holdJudgedAtSnapshot,
  mergeKeepsTerminal,
  patchCarriesVersion,
  finishedStaysFinished,
  successNeedsRecord,
  recordsKeptUntilStopped,
  unstartedStaysWaiting,
  killClearsReady,
  flagsFollowInstance,
  initJudgedInSandbox,
  unstartedGetsSandbox,
  shutdownMarksUnready,
  admittedOnce,
  statusKeptUntilFinished,
  count
};

enum class Binary : std::uint8_t { kubelet, controlPlane };

struct SwitchInfo {
  Switch id;
  std::string_view name;
  Binary binary;
  /// The first release with the change, then its backports. Empty for a fix of our own.
  std::vector<std::string_view> since;
  /// In kubernetes/kubernetes; 0 for a fix of our own.
  int pullRequest;
  std::string_view before;
  std::string_view after;
};

/// In the order of `Switch`.
const std::vector<SwitchInfo>& switchTable();

}  // namespace podproof::model
