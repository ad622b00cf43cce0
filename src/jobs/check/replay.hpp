// Takes the steps of a stored trace again.
#pragma once

#include "formats/itf.hpp"

namespace podproof::check {

struct Replay {
  /// The steps that the model could take.
  Trace trace;
  /// Why the next one could not be taken, or did something else. Empty if all were.
  std::string divergence;
  bool reachesGoal = false;
};

/// Takes the stored steps on the stored release, and compares every state. On another `cluster`
/// the states are expected to differ. A trace of an earlier model is migrated first.
/// Throws InputError for a step that neither cluster has.
Replay replay(const StoredTrace& stored, const std::optional<model::Cluster>& cluster = {});

}  // namespace podproof::check
