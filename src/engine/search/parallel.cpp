#include "engine/search/parallel.hpp"

#include <sched.h>

#include <algorithm>
#include <atomic>
#include <future>
#include <vector>

namespace podproof::search {

unsigned threadCount(unsigned requested) {
  if (requested > 0) return requested;
  cpu_set_t allowed;
  if (sched_getaffinity(0, sizeof allowed, &allowed) != 0) return 1;
  return static_cast<unsigned>(CPU_COUNT(&allowed));
}

std::size_t inParallel(unsigned threads, std::size_t first, std::size_t end,
                       const std::function<bool(unsigned)>& proceed,
                       const std::function<void(unsigned, std::size_t)>& work) {
  std::atomic<std::size_t> next = first;
  const auto loop = [&](unsigned thread) {
    while (next < end && proceed(thread)) {
      if (const std::size_t item = next++; item < end) work(thread, item);
    }
  };
  // A thread is not worth starting for a few items.
  const std::size_t useful = std::min<std::size_t>(threads, (end - first) / 4);
  std::vector<std::future<void>> others;
  for (unsigned thread = 1; thread < useful; ++thread) {
    others.push_back(std::async(std::launch::async, loop, thread));
  }
  loop(0);
  for (std::future<void>& other : others) other.get();
  return std::min(next.load(), end);
}

}  // namespace podproof::search
