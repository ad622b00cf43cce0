// The control plane's controllers: node lifecycle, pod garbage collection, and availability counts.
#pragma once

#include "model/steps.hpp"

namespace podproof::model {

void addControllerSteps(const Config& m, Steps& steps);

/// The owner's updatePod handler, which runs when a step changes whether the pod counts.
void notifyController(const Config& m, const State& before, State& s);

}  // namespace podproof::model
