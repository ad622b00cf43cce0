// Why a property is violated, and what would make it hold.
#pragma once

#include "jobs/check/check.hpp"

namespace podproof::check {

/// `trace` is a violation. Every claim comes from a search of all states.
Diagnosis diagnose(const Trace& trace, ir::Limits limits);

}  // namespace podproof::check
