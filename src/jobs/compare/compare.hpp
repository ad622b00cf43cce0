// What a watcher can see under one cluster and not under another.
#pragma once

#include <array>

#include "engine/reduce/reductions.hpp"
#include "jobs/check/story.hpp"
#include "jobs/check/variants.hpp"
#include "jobs/compare/views.hpp"

namespace podproof::compare {

using Sides = std::array<model::Cluster, 2>;

struct Difference {
  /// The side that can show it.
  std::size_t side = 0;
  const View* view = nullptr;
  /// With that side's cluster.
  model::Config config;
  Sequence sequence;

  // The rest is known only if `explained`.
  bool explained = false;
  /// Each set is enough, and none of its faults can be left out.
  std::vector<std::vector<model::Fault>> faults;
  /// Turned together, they let the other side show it with the first of those sets. None of them
  /// can be left out.
  std::vector<model::Switch> switches;
  check::Story story;

  std::vector<std::string> statuses() const;
};

struct Subject {
  std::string name;
  /// Its cluster is not read. Its bounds become the widest that were finished.
  model::Config config;
  /// Ever wider bounds to try, and the first that answer what was asked.
  std::vector<model::Bounds> ladder;
  std::size_t needed = 0;
  reduce::Reductions without;

  std::size_t states = 0;
  /// Whether both languages were compared to the end.
  bool finished = false;
  /// The bounds of a wider search that was cut off.
  std::optional<model::Bounds> unfinished;
};

struct Comparison {
  Sides sides;
  std::vector<Subject> subjects;
  std::vector<Difference> differences;
  /// Differences that end in other changes, and are like a listed one or were not examined.
  std::size_t unlisted = 0;
  ir::Cutoff cutoff = ir::Cutoff::none;
  reduce::Reductions reductions;

  bool finished() const;
  /// "different", "same" or "inconclusive".
  std::string_view verdict() const;
};

/// Finds the causes of at most `mostOfView` differences for each view and side.
Comparison compareSides(const Sides& sides, std::vector<Subject> subjects, std::size_t mostOfView,
                        const ir::Limits& limits);

}  // namespace podproof::compare
