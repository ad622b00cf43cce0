// Feeds the interleaving of a counterexample to a status manager.
#pragma once

#include "jobs/check/check.hpp"
#include "jobs/difftest/subject.hpp"

namespace podproof::difftest {

struct ShadowStep {
  /// Counts from 1; 0 for the sends that follow the trace.
  std::size_t number = 0;
  std::string text;
  std::vector<std::string> calls;
  /// After the step: what the trace's release has, and what the subject has.
  std::array<std::string, 2> cache;
  std::array<std::string, 2> api;
};

struct Shadow {
  /// Those that call the manager or change the API.
  std::vector<ShadowStep> steps;
  std::size_t calls = 0;
  /// Where the subject's own writes break the trace's property too: an index into `steps`.
  std::optional<std::size_t> mistake;
};

/// The subject gets the trace's calls in the trace's order, but an API server of its own, which
/// holds what the subject wrote. Clients and controllers act on both.
Shadow shadow(const check::Trace& trace, Subject& subject);

}  // namespace podproof::difftest
