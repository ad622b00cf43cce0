#pragma once

#include "results/sweep.hpp"

namespace podproof::report {

/// A row for each property and a column for each release, with a key.
std::string matrixText(const sweep::Matrix& matrix);

}  // namespace podproof::report
