#pragma once

#include "engine/ir/limits.hpp"
#include "jobs/explain/machine.hpp"

namespace podproof::explain {

/// A change that the model could make where the stream has another.
struct Alternative {
  model::Api api;
  std::uint32_t step = 0;
  std::vector<Difference> differences;
};

/// Its marks are sightings, and unless it is cut short its run has the fewest faults.
struct Match : search::Guided {
  /// If it has not reached the last sighting: the nearest changes first.
  std::vector<Alternative> alternatives;
  /// No search could get further: the next sighting, if any, has what no step gives.
  bool isFinal = false;
};

/// `late` is a bound, in lateness.hpp. `lazy` loses many more runs; see laziness.hpp.
enum class Timing : std::uint8_t { any, late, lazy };

/// Searches for a run of the model in which the API object goes through the sightings.
///
/// Runs with fewer faults come first, and among those the ones that have matched most. Where the
/// stream cannot be followed, up to `extraFaults` more are tried than the part before it needed.
/// The search ends at the sighting `goal`.
Match match(const Machine& machine, const std::vector<Sighting>& sightings, int extraFaults,
            const ir::Limits& limits, const search::Effort& effort = {},
            Timing timing = Timing::any, std::size_t goal = SIZE_MAX);

/// How many containers come to show that a start failed.
int failedStartsBetween(const Sighting& before, const Sighting& after);

}  // namespace podproof::explain
