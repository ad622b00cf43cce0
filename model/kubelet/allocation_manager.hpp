// allocation/allocation_manager.go: which sizes the node has granted. A resize is first allocated,
// and then carried out by the worker.
#pragma once

#include "model/steps.hpp"

namespace podproof::model {

void addResizeSteps(const Config& m, Steps& steps);

bool isResizable(const Config& m, std::size_t container);
/// AddPod, for a pod that passes, and BackfillPodResizeConditions.
void admit(const Config& m, State& s);
/// The part of HandlePodUpdates that queues a resize. `old` is the informer's spec before.
void noteResize(const Config& m, State& s, const Spec& old);
inline Bool isDecidingResize(const State& s) {
  return s.kubelet.resizeRequest == ResizeRequest::arrived;
}
/// It runs, by the worker's look at the runtime, with another size than the worker's pod has.
Bool needsResize(const Config& m, const State& s, std::size_t container);
/// The start of SyncPod, which sets or clears PodResizeInProgress.
void judgeResizeProgress(const Config& m, State& s);

}  // namespace podproof::model
