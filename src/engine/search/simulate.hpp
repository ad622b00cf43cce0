#pragma once

#include "engine/ir/outcome.hpp"

namespace podproof::search {

constexpr std::size_t defaultRunLength = 200;

/// Looks for state and step goals in `limits.runs` random runs, whose states it does not store.
/// A seed gives the same paths for any thread count. They are pruned, but need not be shortest.
ir::Outcome simulate(const ir::System& system, const ir::Limits& limits);

/// The states of some random runs.
std::vector<ir::Valuation> sampleStates(const ir::System& system, std::size_t batches);

}  // namespace podproof::search
