#pragma once

#include "results/compare.hpp"

namespace podproof::compare {

/// Finds the causes of at most `mostOfView` differences for each view and side.
Comparison compareSides(const Sides& sides, std::vector<Subject> subjects, std::size_t mostOfView,
                        const ir::Limits& limits);

}  // namespace podproof::compare
