// Feeds the interleaving of a counterexample to a status manager.
#pragma once

#include "jobs/difftest/subject.hpp"
#include "results/check.hpp"
#include "results/difftest.hpp"

namespace podproof::difftest {

/// The subject gets the trace's calls in the trace's order, but an API server of its own, which
/// holds what the subject wrote. Clients and controllers act on both.
Shadow shadow(const check::Trace& trace, Subject& subject);

}  // namespace podproof::difftest
