// What a node can lose: a sandbox, the runtime's records, a static pod's file.
#pragma once

#include "model/steps.hpp"

namespace podproof::model {

void addLossSteps(const Config& m, Steps& steps);
void addManifestStep(const Config& m, Steps& steps);

void loseSandbox(State& s);
void noteLoss(State& s, std::size_t container, const Bool& lost);
/// A loss is over once the container runs again, and every copy of its state says so.
void forgetLosses(State& s);

}  // namespace podproof::model
