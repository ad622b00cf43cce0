// A job's model for another checker.
#pragma once

#include "results/check.hpp"

namespace podproof::check {

PODPROOF_ENUM(Language, promela, murphi, smt2)

/// Only smt2 has a `depth`.
std::string exported(const Job& job, Language language, std::size_t depth);

}  // namespace podproof::check
