#pragma once

#include "jobs/compare/views.hpp"
#include "results/compare.hpp"

namespace podproof::compare {

/// A difference, with what the searches need of it.
struct Parting : Difference {
  const View* view = nullptr;
  Sequence sequence;
};

/// Finds the faults, the switches and the hidden steps of `difference`, by search. `hints` are
/// sets of switches to try first. Throws CutOff.
void findCauses(Parting& difference, const model::Cluster& other,
                const std::vector<std::vector<model::Switch>>& hints, const ir::Limits& limits);

}  // namespace podproof::compare
