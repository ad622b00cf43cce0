#pragma once

#include "podproof/pod.hpp"

namespace podproof::status {

/// Puts a status in the form in which it is cached and compared: app entries by name, init
/// entries in the order of the spec, and termination messages cut to their share of 12 KiB.
void normalize(PodStatus& status, const PodSpec& spec);

/// Equal, but for the conditions of others and the order and times of conditions.
bool sameForKubelet(const PodStatus& a, const PodStatus& b);

/// Equal, but for the order of conditions.
bool sameForApi(const PodStatus& a, const PodStatus& b);

}  // namespace podproof::status
