#pragma once

#include "jobs/compare/compare.hpp"

namespace podproof::compare {

/// Finds the faults, the switches and the hidden steps of `difference`, by search. `hints` are
/// sets of switches to try first. Throws CutOff.
void findCauses(Difference& difference, const model::Cluster& other,
                const std::vector<std::vector<model::Switch>>& hints, const ir::Limits& limits);

}  // namespace podproof::compare
