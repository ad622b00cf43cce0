#pragma once

#include "engine/ir/limits.hpp"
#include "jobs/explain/machine.hpp"

namespace podproof::explain {

/// How far back from the first unmatched sighting a fault is looked for.
constexpr std::size_t faultWindow = 8;
/// The kubelet sees no restart that this many sightings ahead do not show.
constexpr std::size_t restartWindow = 3;

/// A change that the model could make where the stream has another.
struct Alternative {
  model::Api api;
  std::uint32_t step = 0;
  std::vector<Difference> differences;
};

struct Match {
  /// The last sighting that was reached.
  std::size_t reached = 0;
  /// A run to it with the fewest faults, and for each step the sighting that stood before it.
  std::vector<std::uint32_t> steps;
  std::vector<std::uint32_t> standing;
  /// If it is not the last: the nearest changes first.
  std::vector<Alternative> alternatives;
  std::size_t states = 0;
  ir::Cutoff cutoff = ir::Cutoff::none;
  /// No search could get further: the next sighting, if any, has what no step gives.
  bool isFinal = false;
};

/// Searches for a run of the model in which the API object goes through the sightings.
///
/// Runs with fewer faults come first, and among those the ones that have matched most. Where the
/// stream cannot be followed, up to `extraFaults` more are tried than the part before it needed.
Match match(const Machine& machine, const std::vector<Sighting>& sightings, int extraFaults,
            const ir::Limits& limits);

}  // namespace podproof::explain
