#pragma once

#include <random>

#include "engine/search/kernel.hpp"

namespace podproof::search {

/// A batch of random runs from the initial state.
///
/// Each run has its own liking for each action, so that between them they starve one actor or
/// another for long, which is what races need. Actions that need not happen are liked less.
class Walks {
 public:
  /// `kernel` has the system's actions as its rules.
  Walks(const ir::System& system, const Kernel& kernel, std::size_t count, std::uint64_t seed);

  /// Loaded with the states that the runs are in.
  Batch& batch() { return batch_; }
  const Word* state(std::size_t lane) const { return &states_[lane * words_]; }
  const std::vector<std::uint32_t>& actions(std::size_t lane) const { return actions_[lane]; }

  /// Takes a step in each run that has one. False if none has.
  bool advance();

 private:
  std::size_t count_;
  std::size_t words_;
  Batch batch_;
  std::mt19937_64 random_;
  std::vector<Word> states_;
  /// By action and lane.
  std::vector<std::uint32_t> weights_;
  std::vector<std::vector<std::uint32_t>> actions_;
};

}  // namespace podproof::search
