#pragma once

#include "podproof/runtime_status.hpp"

namespace podproof::status {

/// A status with only the container entries: one for each container of the spec, in its order.
PodStatus convertContainers(const Pod& pod, const RuntimeStatus& runtime,
                            const PodStatus& previous);

/// Whether an app container has an instance in the current sandbox, and that sandbox is ready.
bool sandboxHasInitialized(const PodSpec& spec, const RuntimeStatus& runtime);

}  // namespace podproof::status
