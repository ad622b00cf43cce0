// A difference leads to states and calls that the model alone never has. The subject may differ
// there too: one that dropped a status will not make up for it at the next call.
#pragma once

#include "jobs/difftest/difftest.hpp"

namespace podproof::difftest {

/// What the subject does there. It has had the transitions of `tried`, and did `first` on them.
Effect follow(const Suite& suite, Subject& subject, const Options& options,
              const std::vector<ir::Valuation>& tried, const std::vector<Effect>& first,
              const ir::Limits& limits);

}  // namespace podproof::difftest
