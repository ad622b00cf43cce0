#pragma once

#include <z3++.h>

#include <thread>

#include "engine/ir/limits.hpp"

namespace podproof::smt {

/// Z3 does not look at our limits, so this thread looks for it, and interrupts it.
std::jthread watch(z3::context& context, const ir::Limits& limits);

/// Call while handling a Z3 exception: the limit that caused it. Rethrows if none did.
ir::Cutoff causeOfFailure(const ir::Limits& limits);

/// Whether there is a model. Throws if Z3 gives up.
bool isSatisfiable(z3::solver& solver, const z3::expr_vector& assumptions);

}  // namespace podproof::smt
