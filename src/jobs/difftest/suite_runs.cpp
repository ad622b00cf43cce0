#include "jobs/difftest/suite_runs.hpp"

#include "engine/search/parallel.hpp"

namespace podproof::difftest {

SuiteRuns::SuiteRuns(std::vector<Suite> suites, std::unique_ptr<Subject> first, const Start& start,
                     const ir::Limits& limits, Options options)
    : suites_(std::move(suites)), options_(std::move(options)) {
  subjects_.push_back(std::move(first));
  const unsigned threads = search::threadCount(limits.threads);
  // Which suites a memory limit cuts off must not depend on what runs beside them.
  if (threads == 1 || suites_.size() == 1 || limits.memory != 0 || options_.failsFast ||
      !options_.abilities.has("manyProcesses"))
    return;
  subjects_.resize(threads);
  results_.resize(suites_.size());
  const auto run = [this, start, limits](unsigned thread, std::size_t suite) {
    try {
      if (!subjects_[thread]) subjects_[thread] = start();
      results_[suite].set_value(runSuite(suites_[suite], *subjects_[thread], limits, options_));
    } catch (...) {
      abandoned_ = true;
      results_[suite].set_exception(std::current_exception());
    }
  };
  running_ = std::async(std::launch::async, [this, threads, run] {
    const auto proceeds = [this](unsigned) { return !abandoned_; };
    search::inParallel(threads, 0, suites_.size(), proceeds, run);
  });
}

SuiteRuns::~SuiteRuns() { abandoned_ = true; }

SuiteResult SuiteRuns::next(const ir::Limits& limits) {
  const std::size_t suite = next_++;
  if (!running_.valid()) return runSuite(suites_.at(suite), *subjects_[0], limits, options_);
  std::future<SuiteResult> result = results_.at(suite).get_future();
  while (result.wait_for(std::chrono::milliseconds(200)) != std::future_status::ready) {
    if (limits.progress) limits.progress(0, 0);
  }
  return result.get();
}

}  // namespace podproof::difftest
