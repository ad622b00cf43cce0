#pragma once

#include <set>

#include "jobs/check/check.hpp"

namespace podproof::check {

/// What tells two states of the API object apart: the phase and deletion, then also Ready, then
/// all.
PODPROOF_ENUM(Detail, phase, ready, full)

/// The changes that a watcher of the API can see.
struct Lifecycle {
  struct Change {
    std::set<std::string> actors;
    /// The properties that it can break.
    std::set<const model::Property*> breaks;
  };

  std::string initial;
  std::map<std::pair<std::string, std::string>, Change> changes;
  std::size_t states = 0;
  reduce::Reductions reductions;
};

/// Adds the changes of one job. Unless the result is `none`, some are missing.
ir::Cutoff addChanges(Lifecycle& lifecycle, const Job& job, Detail detail,
                      const ir::Limits& limits);

}  // namespace podproof::check
