#pragma once

#include "ir/system.hpp"

namespace podproof::reduce {

enum class Pace : std::uint8_t {
  eager,    // goes first, whenever it would change the state
  patient,  // waits for the eager ones
  free,     // neither
};

/// A schedule that loses runs. It only strengthens guards, so each run that is left is one of the
/// original; a lasso need not be a fair one there.
ir::System hurrying(ir::System system, const std::vector<Pace>& paces);

}  // namespace podproof::reduce
