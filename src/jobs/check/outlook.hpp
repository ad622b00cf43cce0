// What a run's violations mean for the workload: their commonest causes, and what avoids them.
#pragma once

#include "results/check.hpp"

namespace podproof::check {

/// Whatever the limits leave, each violation has a prospect.
Outlook outlookOf(const Run& run, const ir::Limits& limits);

}  // namespace podproof::check
