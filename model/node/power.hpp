// Restarts of the kubelet and of the node.
#pragma once

#include "model/steps.hpp"

namespace podproof::model {

void addRestartSteps(const Config& m, Steps& steps);

}  // namespace podproof::model
