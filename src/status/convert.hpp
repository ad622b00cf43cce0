#pragma once

#include "podproof/runtime_status.hpp"

namespace podproof::status {

/// A status with only the container entries: one for each container of the spec, in its order.
/// `started` and `ready` are still those last reported for the same container ID.
PodStatus convertContainers(const Pod& pod, const RuntimeStatus& runtime,
                            const PodStatus& previous);

/// Brings `started` and `ready` up to date in the result of `convertContainers`.
void applyProbes(PodStatus& converted, const PodSpec& spec, const RuntimeStatus& runtime);

/// Whether an app container has an instance in the current sandbox, and that sandbox is ready.
bool sandboxHasInitialized(const PodSpec& spec, const RuntimeStatus& runtime);

}  // namespace podproof::status
