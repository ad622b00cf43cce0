#pragma once

#include "cli/command.hpp"
#include "results/check.hpp"

namespace podproof::cli {

/// The bug report for a violation that `check` found with these arguments. It searches each
/// release.
std::string filingOf(const check::Result& result, const Arguments& arguments,
                     const ir::Limits& limits);

}  // namespace podproof::cli
