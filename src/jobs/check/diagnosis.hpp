// Why a property is violated, and what would make it hold.
#pragma once

#include "jobs/check/check.hpp"

namespace podproof::check {

/// `trace` is a violation. Every claim but the race comes from a search of all states.
Diagnosis diagnose(const Trace& trace, ir::Limits limits);

/// For each of `Release::landmarks()` but `reference`, with the trace's pod, bounds and kinds of
/// fault.
std::vector<Verdict> verdictsByRelease(const Trace& trace, ir::Limits limits);

}  // namespace podproof::check
