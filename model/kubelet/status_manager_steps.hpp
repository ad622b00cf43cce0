// The status manager among the other actors: their calls to it, and its writer's steps.
#pragma once

#include "model/steps.hpp"

namespace podproof::model {

void addWriterSteps(const Config& m, Steps& steps);

/// Calls the status manager, and notes the call.
Status callManager(const Config& m, State& s, const Call& call);
/// GetPodStatus, or else the status of the informer's pod.
Status kubeletsStatus(const State& s);
/// The write in flight carries a resourceVersion that someone else has outdated. A fair run has
/// this only finitely often: no writer that retries on a conflict gets through otherwise.
Bool isOvertaken(const Config& m, const State& s);

}  // namespace podproof::model
