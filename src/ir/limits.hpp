#pragma once

#include <atomic>
#include <chrono>
#include <cstdint>
#include <functional>
#include <string_view>

namespace podproof::ir {

/// Why an engine stopped before it had decided every goal.
enum class Cutoff : std::uint8_t { none, depth, time, memory, interrupt, runs };

std::string_view nameOf(Cutoff cutoff);

/// What any engine may use.
struct Limits {
  using Clock = std::chrono::steady_clock;

  /// 0: all cores.
  unsigned threads = 0;
  /// In bytes. 0: half of the machine's.
  std::size_t memory = 0;
  std::size_t depth = SIZE_MAX;
  /// For random runs: how many, and which.
  std::size_t runs = 100'000;
  std::uint64_t seed = 1;
  Clock::time_point deadline = Clock::time_point::max();
  const std::atomic<bool>* interrupted = nullptr;
  /// Called often, from the thread that started the search.
  std::function<void(std::size_t depth, std::size_t states)> progress;

  /// `time` or `interrupt` once either has come.
  Cutoff expired() const;
};

}  // namespace podproof::ir
