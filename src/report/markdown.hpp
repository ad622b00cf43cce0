// A counterexample as a bug report.
#pragma once

#include "results/check.hpp"

namespace podproof::report {

struct Filing {
  /// A violation with a trace.
  const check::Result& result;
  std::string manifest;
  /// The words of a command that finds it.
  std::vector<std::string> command;
  /// The verdict on each real one of `Release::landmarks()`, with the violation's faults.
  std::vector<check::Verdict> verdicts;
};

std::string filingMarkdown(const Filing& filing);

}  // namespace podproof::report
