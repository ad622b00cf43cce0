#pragma once

#include "engine/ir/outcome.hpp"

namespace podproof::search {

/// The explicit engine. Searches until every goal is reached, or to the last state.
ir::Outcome explore(const ir::System& system, const ir::Limits& limits);

}  // namespace podproof::search
