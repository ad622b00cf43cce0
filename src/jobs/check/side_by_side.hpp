// Analyses and proofs use one thread, so many jobs are done sooner side by side.
#pragma once

#include <deque>
#include <future>

#include "results/check.hpp"

namespace podproof::check {

class SideBySide {
 public:
  /// Starts them all, with the explicit engine.
  SideBySide(const std::vector<Job>& jobs, const ir::Limits& limits);

  /// The run of the next job. Empty, once all others have ended, if its share of the memory was too
  /// small.
  std::optional<Run> next();

 private:
  std::deque<std::future<Run>> runs_;
  std::future<void> running_;
};

}  // namespace podproof::check
