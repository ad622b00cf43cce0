#pragma once

#include "results/check.hpp"

namespace podproof::check {

/// The trace as a watcher would see it. For a rule's trace, the Pods have the exit codes and
/// reasons that break it.
Stream streamOf(const Trace& trace);

}  // namespace podproof::check
