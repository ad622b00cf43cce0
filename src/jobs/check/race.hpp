// The two steps of a counterexample whose order decides it.
#pragma once

#include "results/check.hpp"

namespace podproof::check {

/// Moves one step before an earlier one of another actor, and plays the rest and then the fair
/// steps. Gives the nearest pair, and one without a fault first, for which that run breaks nothing.
/// A violation of liveness has none.
std::optional<Race> raceIn(const Trace& trace, const ir::Limits& limits);

}  // namespace podproof::check
