#pragma once

#include "podproof/pod.hpp"

namespace podproof::status {

/// Whether a container that is terminated in `old`, and may not restart, has another state in
/// `next`. Phases, exit codes and missing entries are not judged.
bool revivesContainer(const PodSpec& spec, const PodStatus& old, const PodStatus& next);

}  // namespace podproof::status
