#include "jobs/check/side_by_side.hpp"

#include "engine/search/parallel.hpp"
#include "jobs/check/check.hpp"

namespace podproof::check {

SideBySide::SideBySide(const std::vector<Job>& jobs, const ir::Limits& limits) {
  const unsigned threads = search::threadCount(limits.threads);
  ir::Limits share = limits;
  share.threads = 1;
  share.memory = limits.bytes() / threads;
  std::vector<std::packaged_task<Run()>> tasks;
  for (const Job& job : jobs) {
    tasks.emplace_back([share, job] { return runJob(job, Engine::explicitStates, share); });
    runs_.push_back(tasks.back().get_future());
  }
  running_ = std::async(std::launch::async, [threads, tasks = std::move(tasks)]() mutable {
    search::inParallel(
        threads, 0, tasks.size(), [](unsigned) { return true; },
        [&](unsigned, std::size_t task) { tasks[task](); });
  });
}

std::optional<Run> SideBySide::next() {
  Run run = runs_.front().get();
  runs_.pop_front();
  if (run.cutoff != ir::Cutoff::memory) return run;
  running_.wait();
  return {};
}

}  // namespace podproof::check
