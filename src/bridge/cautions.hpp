// What follows from a manifest's own numbers, which the model does not have.
#pragma once

#include "kube/document.hpp"
#include "model/config.hpp"

namespace podproof::bridge {

/// A sentence for each preStop hook that sleeps through the whole grace period.
std::vector<std::string> cutHooksIn(const kube::Value& podSpec);

/// What the Job's podFailurePolicy makes of the 137 that stands for an exit that is not known.
/// Empty if it has none.
std::string fateOfLostExit(const kube::Value& jobSpec, const model::PodShape& pod);

}  // namespace podproof::bridge
