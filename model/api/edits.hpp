// What others do to a pod's spec: scheduling it, and changing what it runs.
#pragma once

#include "model/steps.hpp"

namespace podproof::model {

void addSchedulingSteps(const Config& m, Steps& steps);
/// A changed image, a resize, and a new ephemeral container.
void addEditSteps(const Config& m, Steps& steps);
void raiseGeneration(const Config& m, State& s);

}  // namespace podproof::model
