// The part of a machine that a subject can be asked to walk.
#pragma once

#include "jobs/difftest/machine.hpp"
#include "jobs/difftest/subject.hpp"

namespace podproof::difftest {

/// Without the calls that the subject lacks, and the states that only they reach. If it lacks sync,
/// those that generate the same status for the same pod are one edge.
Machine narrowedTo(const Abilities& abilities, const model::Config& config, Machine machine);

}  // namespace podproof::difftest
