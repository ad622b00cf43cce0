// The kubelet's own reasons to end a pod: eviction/, preemption/, nodeshutdown/ and
// active_deadline.go.
#pragma once

#include "model/steps.hpp"

namespace podproof::model {

void addKillSteps(const Config& m, Steps& steps);

}  // namespace podproof::model
