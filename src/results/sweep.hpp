// Every property over every distinct release, as one matrix.
#pragma once

#include <algorithm>

#include "results/check.hpp"

namespace podproof::sweep {

/// What the shards of one sweep have in common.
struct Plan {
  /// Each with its bounds.
  std::vector<std::string> pods;
  /// For each row of switches, the landmark releases that have it.
  std::vector<std::vector<std::string>> releases;
  std::vector<std::string> properties;

  bool operator==(const Plan&) const = default;
};

/// The releases are dealt out in turn, since neighbours cost about the same.
struct Shard {
  static constexpr int mostShards = 1000;

  /// From 1.
  int index = 1;
  int count = 1;

  bool has(std::size_t release) const { return static_cast<int>(release) % count == index - 1; }
};

/// One property on one release, over all the pods.
struct Cell {
  check::Verdict verdict = check::Verdict::inconclusive;
  /// Of the shortest trace, if there is one.
  std::optional<std::size_t> steps;
  std::string pod;
  std::vector<std::string> faults;
  reduce::Reductions reductions;
  /// Why it is inconclusive.
  ir::Cutoff cutoff = ir::Cutoff::none;
};

struct Matrix {
  Plan plan;
  Shard shard;
  /// By the places of release and property in the plan.
  std::map<std::pair<std::size_t, std::size_t>, Cell> cells;
  reduce::Reductions reductions;

  bool isDecided() const {
    return std::ranges::none_of(cells, [](const auto& entry) {
      return entry.second.verdict == check::Verdict::inconclusive;
    });
  }
};

}  // namespace podproof::sweep
