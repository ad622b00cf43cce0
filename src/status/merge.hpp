#pragma once

#include "podproof/pod.hpp"

namespace podproof::status {

/// What to write, given the status that the API server has and the one that the kubelet wants.
PodStatus merge(const PodStatus& fetched, const PodStatus& snapshot,
                bool couldHaveRunningContainers, Time now);

}  // namespace podproof::status
