// The phase rules for any number of containers. They see the containers only through folds, so a
// pod of any size is a run of a small system: its state is what the folds have so far, and its step
// adds a container.
#pragma once

#include "jobs/check/obligation.hpp"

namespace podproof::prove {

using check::Obligation;

struct PhaseClaim {
  std::string_view name;
  std::string_view meaning;
};

const std::vector<PhaseClaim>& phaseClaims();

/// Changes the table. A test plants a bug with it, to show that a claim can fail.
using TableMutation = std::function<void(std::vector<model::PhaseRule>&)>;

/// With a goal for each claim. `pod` gives what is not about one container.
Obligation anySizeObligation(const model::Cluster& cluster, const model::PodShape& pod,
                             const TableMutation& mutate = {});

}  // namespace podproof::prove
