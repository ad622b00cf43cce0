#pragma once

#include <atomic>
#include <chrono>
#include <cstdint>
#include <functional>
#include <string_view>

namespace podproof::ir {

/// Why an engine stopped before it had decided every goal.
enum class Cutoff : std::uint8_t { none, depth, time, memory, interrupt, runs, states };

std::string_view nameOf(Cutoff cutoff);

/// What any engine may use.
struct Limits {
  using Clock = std::chrono::steady_clock;

  /// 0: all cores.
  unsigned threads = 0;
  /// In bytes. 0: half of the machine's.
  std::size_t memory = 0;
  std::size_t depth = SIZE_MAX;
  /// A search ends with the first depth at which it has more.
  std::size_t states = SIZE_MAX;
  /// For random runs: how many, and which.
  std::size_t runs = 100'000;
  std::uint64_t seed = 1;
  Clock::time_point deadline = Clock::time_point::max();
  const std::atomic<bool>* interrupted = nullptr;
  /// Called often, from the thread that started the search.
  std::function<void(std::size_t depth, std::size_t states)> progress;

  /// `time` or `interrupt` once either has come.
  Cutoff expired() const;
  /// `memory`, or else half of what the machine, the cgroup and the resource limits allow.
  std::size_t bytes() const;
};

/// Thrown by work that has nothing to show for a part of it.
struct CutOff {
  Cutoff cause;
};

/// While it lives, `checkpoint` keeps this thread to the limits.
class Keeping {
 public:
  explicit Keeping(const Limits& limits);
  ~Keeping();
  Keeping(const Keeping&) = delete;
  Keeping& operator=(const Keeping&) = delete;

 private:
  const Limits* outer_;
};

/// Throws CutOff if the time is up, or the process has grown past the memory limit.
void checkpoint();

/// What the process has in memory, beyond the program itself.
std::size_t bytesInUse();

}  // namespace podproof::ir
