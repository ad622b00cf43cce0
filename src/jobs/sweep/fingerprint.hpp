#pragma once

#include "engine/ir/system.hpp"

namespace podproof::sweep {

/// Equal for systems with the same variables, actions and goals, in whatever order their
/// expressions were made.
std::string fingerprintOf(const ir::System& system);

}  // namespace podproof::sweep
