// computePodActions and its parts. As upstream, the part for init containers is in
// kuberuntime_container.cpp.
#pragma once

#include "model/state.hpp"

namespace podproof::model {

class Planner {
 public:
  Planner(const Config& config, const State& state, const Status& reported)
      : m(config),
        s(state),
        reported_(reported),
        seen_(s.kubelet.worker.seen),
        plan_(m.pod.containers.size()) {}

  Plan plan();

 private:
  const Record& record(std::size_t i) const { return seen_.containers[i]; }
  void start(std::size_t i);
  Count nextRestartCount(std::size_t i) const;
  /// Kills a running container whose probe failed. Returns whether it is kept.
  Bool keepIfHealthy(std::size_t i);
  Bool hasOldImage(std::size_t i) const;
  /// Kills and starts it, whatever its policy says.
  void replace(std::size_t i);
  /// computePodResizeAction.
  void planResize(std::size_t i);

  void planReset();
  void planEphemeralContainers();
  /// Whether a new sandbox is to run this app container.
  Bool needsRun(std::size_t i) const;
  void planSandbox();
  /// computeInitContainerActions, which goes from the last init container to the first. Returns
  /// whether the app containers may run.
  Bool computeInitContainerActions();
  void planAppContainers();

  const Config& m;
  const State& s;
  const Status& reported_;
  const Runtime& seen_;
  Plan plan_;
};

}  // namespace podproof::model
