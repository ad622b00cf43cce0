#include "model/releases/gates.hpp"

#include <algorithm>

namespace podproof::model {

const std::vector<GateInfo>& gateTable() {
  using enum Switch;
  constexpr int never = neverMinor;
  // clang-format off
  static const std::vector<GateInfo> table = {
    {"EphemeralContainers", 16, 25, 27, {{ephemeralContainers}}},
    {"GracefulNodeShutdown", 20, never, never, {{gracefulShutdown}}},
    {"PodDisruptionConditions", 25, 31, 34,
     {{apiDisruptionTarget}, {kubeletDisruptionTarget}, {podGCMarksFailed, 29}}},
    {"PodSchedulingReadiness", 26, 30, never, {{schedulingGates}}},
    {"InPlacePodVerticalScaling", 27, 35, never, {{inPlaceResize}}},
    {"SidecarContainers", 28, 33, 37, {{sidecars}}},
    {"PodReadyToStartContainersCondition", 28, 37, never, {{sandboxCondition}}},
    {"PodObservedGenerationTracking", 33, 35, never, {{observedGeneration}}},
    {"ContainerRestartRules", 34, never, never,
     {{containerRestartRules}, {apiKnowsOwnPolicy}, {apiKnowsInitPolicy}}},
    {"ChangeContainerStatusOnKubeletRestart", 35, never, never, {{keepReadyOnRestart}}, true},
    {"RestartAllContainersOnContainerExits", 35, never, never, {{restartAll}}, false,
     "ContainerRestartRules"},
    {"InPlacePodVerticalScalingInitContainers", 36, 37, never, {{initResized}}},
  };
  // clang-format on
  return table;
}

const GateInfo* gateNamed(std::string_view name) {
  const auto found = std::ranges::find(gateTable(), name, &GateInfo::name);
  return found == gateTable().end() ? nullptr : &*found;
}

const std::vector<std::string>& otherGates() {
  static const std::vector<std::string> names = {
#include "model/releases/other_gates.def"
  };
  return names;
}

}  // namespace podproof::model
