// A call waits for its answer, so suites are done sooner side by side, each on its own subject.
#pragma once

#include <future>

#include "jobs/difftest/difftest.hpp"

namespace podproof::difftest {

class SuiteRuns {
 public:
  using Start = std::function<std::unique_ptr<Subject>()>;

  /// Starts more subjects than `first` only if that has the feature `manyProcesses`.
  SuiteRuns(std::vector<Suite> suites, std::unique_ptr<Subject> first, const Start& start,
            const ir::Limits& limits, Options options);
  /// Waits for the suites that have begun.
  ~SuiteRuns();
  SuiteRuns(const SuiteRuns&) = delete;
  SuiteRuns& operator=(const SuiteRuns&) = delete;

  /// The result of the next suite. `limits` are the constructor's, with that suite's `progress`.
  SuiteResult next(const ir::Limits& limits);

 private:
  std::vector<Suite> suites_;
  Options options_;
  /// One for each thread.
  std::vector<std::unique_ptr<Subject>> subjects_;
  std::vector<std::promise<SuiteResult>> results_;
  std::size_t next_ = 0;
  std::atomic<bool> abandoned_ = false;
  std::future<void> running_;
};

}  // namespace podproof::difftest
