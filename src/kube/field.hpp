// Fields of the streams, read straight from simdjson's tape.
#pragma once

#include "kube/document.hpp"
#include "kube/event.hpp"
#include "support/tape/cursor.hpp"

namespace podproof::kube {

using fields::TapeCursor;

/// Looking for repeated keys would cost a second pass over each object.
struct StreamInput : UserInput {
  static constexpr bool refusesRepeatedKeys = false;
};

using Field = fields::Field<StreamInput, TapeCursor>;

/// Go's zero time, in the year 1, also means "not given".
inline Time timeOf(fields::Time time) { return std::max<Time>(0, time.time_since_epoch().count()); }

/// Fills in what a Pod object says. Throws InputError.
void decodePod(const Field& pod, Event& event);

}  // namespace podproof::kube
