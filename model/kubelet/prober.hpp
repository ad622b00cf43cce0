// prober/: the probe workers, and the manager that keeps their results.
#pragma once

#include "model/kubelet/kubelet_pods.hpp"
#include "model/steps.hpp"

namespace podproof::model {

void addProbeSteps(const Config& m, Steps& steps);
/// Whether that release's prober takes the answer for a success.
bool passes(const Release& release, Answer answer);
bool hasProbes(const ContainerShape& shape);

/// The entry that the probe workers go by.
inline const ContainerStatus& cachedEntry(const State& s, std::size_t container) {
  return s.manager.cache.status.containers[container];
}
/// The stored results, if they are for the instance in `record`.
ContainerProbes probesFor(const State& s, std::size_t container, const Record& record);
ContainerView viewOf(const Config& m, const State& s, std::size_t container, const Record& record);
/// After the cached status has changed from `before`.
void forgetOldResults(const Status& before, State& s);

namespace probeManager {
/// AddPod.
void addPod(const Config& m, State& s);
/// RemovePod.
void removePod(State& s);
/// UpdatePodStatus, for one container: sets `started` and `ready`.
void updatePodStatus(const Config& m, std::size_t container, const Generation& input,
                     ContainerStatus& entry);
}  // namespace probeManager

}  // namespace podproof::model
