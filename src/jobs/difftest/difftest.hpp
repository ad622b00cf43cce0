#pragma once

#include "jobs/difftest/walker.hpp"

namespace podproof::difftest {

struct Options {
  Abilities abilities;
  /// The suite ends at its first mismatch, which is not judged.
  bool failsFast = false;
};

SuiteResult runSuite(const Suite& suite, Subject& subject, const ir::Limits& limits,
                     const Options& options = {});

}  // namespace podproof::difftest
