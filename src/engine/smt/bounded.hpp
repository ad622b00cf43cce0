#pragma once

#include "engine/ir/outcome.hpp"

namespace podproof::smt {

/// Deep enough for every built-in counterexample, with room to spare.
constexpr std::size_t defaultDepth = 40;

/// The Z3 engine: looks for state and step goals in runs of up to `limits.depth` steps, shortest
/// first. It leaves `stuck` goals open, and never finds a goal unreachable.
ir::Outcome searchBounded(const ir::System& system, const ir::Limits& limits);

}  // namespace podproof::smt
