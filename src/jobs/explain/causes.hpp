// The faults of a run, and how far the stream itself bears each out.
#pragma once

#include <algorithm>

#include "jobs/explain/matcher.hpp"

namespace podproof::explain {

template <class Test>
bool anySighting(const History& history, Test test) {
  return std::ranges::any_of(history.sightings, [&](const Sighting& sighting) {
    return test(sighting.api.status).value();
  });
}
bool showsReason(const History& history, model::Reason reason);
bool showsExit(const History& history, model::Exit exit);

std::vector<Cause> causesOf(const model::Model& model, const History& history, const Match& match);

}  // namespace podproof::explain
