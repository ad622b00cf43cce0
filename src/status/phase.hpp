#pragma once

#include "podproof/pod.hpp"

namespace podproof::status {

/// The phase that the container entries of `converted` imply.
Phase phaseOf(const Pod& pod, const PodStatus& converted, bool podIsTerminal,
              bool podHasInitialized);

}  // namespace podproof::status
