// The searches behind the lifecycle's specification.
#pragma once

#include "results/spec.hpp"

namespace podproof::spec {

Scope scope();

/// Of each model that is searched.
std::string fingerprints();

/// Empty if a limit was hit.
std::optional<Specification> generate(const ir::Limits& limits);

}  // namespace podproof::spec
