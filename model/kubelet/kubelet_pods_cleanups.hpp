// HandlePodCleanups in kubelet_pods.go: housekeeping.
#pragma once

#include "model/steps.hpp"

namespace podproof::model {

void addHousekeepingSteps(const Config& m, Steps& steps);
void addOrphanedSandboxStep(const Config& m, Steps& steps);

/// No worker will stop the containers, so housekeeping does.
Bool isOrphaned(const Config& m, const State& s);

}  // namespace podproof::model
