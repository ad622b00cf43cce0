#pragma once

#include "podproof/pod.hpp"

namespace podproof::status {

/// Whether the transition check lets a container be shown otherwise after this exit.
bool mayRunAgain(std::int32_t exitCode, const Container& container, const PodSpec& spec);

/// Whether a container that is terminated in `old`, and may not restart, has another state in
/// `next`. Phases, exit codes and missing entries are not judged.
bool revivesContainer(const PodSpec& spec, const PodStatus& old, const PodStatus& next);

}  // namespace podproof::status
