#pragma once

#include "podproof/pod.hpp"

namespace podproof::status {

/// `latest` as the pod's last status: terminal, with an exit for each container that may have run.
PodStatus finalStatus(const Pod& pod, PodStatus latest);

}  // namespace podproof::status
