#pragma once

#include "jobs/difftest/walker.hpp"

namespace podproof::difftest {

struct Mismatch {
  /// A shortest sequence that ends in the difference: in words, and as lines of the protocol.
  std::vector<std::string> calls;
  std::vector<std::string> lines;
  Difference difference;
};

struct SuiteResult {
  std::string name;
  std::size_t modelStates = 0;
  std::size_t managerStates = 0;
  /// Distinct (manager state, call) transitions, and those on which the subject agreed.
  std::size_t total = 0;
  std::size_t covered = 0;
  /// Call sequences, each from a reset, and the calls in them.
  std::size_t cases = 0;
  std::size_t calls = 0;
  /// A suite ends at its first, since the subject's state is unknown after it.
  std::optional<Mismatch> mismatch;
  ir::Cutoff cutoff = ir::Cutoff::none;
};

SuiteResult runSuite(const Suite& suite, Subject& subject, const ir::Limits& limits);

}  // namespace podproof::difftest
