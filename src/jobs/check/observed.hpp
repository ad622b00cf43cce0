// A trace's property, judged on states that were seen on a real node.
#pragma once

#include "formats/itf.hpp"

namespace podproof::check {

/// The indices of the states in the file that break the property, or reach the witness. For a
/// liveness property, those in which a run must not stay. Throws InputError.
std::vector<std::size_t> judgeObserved(const StoredTrace& trace, const std::string& path);

}  // namespace podproof::check
