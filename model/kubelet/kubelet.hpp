// kubelet.go: the sync loop's handlers, and the three functions that a pod worker runs.
#pragma once

#include "model/steps.hpp"

namespace podproof::model {

void addSyncLoopSteps(const Config& m, Steps& steps);
/// Hands the informer's pod to the worker: UpdatePod, or before 1.22 dispatchWork.
void dispatch(const Config& m, State& s);

/// The first report of a round, in whichever of the three functions the worker is.
void addReportStep(const Config& m, Steps& steps);
void addSyncTerminatingPodSteps(const Config& m, Steps& steps);
void addSyncTerminatedPodStep(const Config& m, Steps& steps);
/// SyncPod returns early for a pod that is to terminate.
void addCancelStep(Steps& steps);

}  // namespace podproof::model
