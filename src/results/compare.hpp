// What a watcher can see under one cluster and not under another.
#pragma once

#include <algorithm>
#include <array>

#include "results/story.hpp"

namespace podproof::compare {

using Sides = std::array<model::Cluster, 2>;

struct Difference {
  /// The side that can show it.
  std::size_t side = 0;
  std::string_view viewName;
  std::string_view viewMeaning;
  /// With that side's cluster.
  model::Config config;
  /// The sequence as that view shows it, and its phases alone.
  std::vector<std::string> statuses;
  std::vector<std::string> phases;

  // The rest is known only if `explained`.
  bool explained = false;
  /// Each set is enough, and none of its faults can be left out.
  std::vector<std::vector<model::Fault>> faults;
  /// Turned together, they let the other side show it with the first of those sets. None of them
  /// can be left out.
  std::vector<model::Switch> switches;
  check::Story story;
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
  /// The names of those that were compared.
  std::vector<std::string> views;
  std::vector<Difference> differences;
  /// Differences that end in other changes, and are like a listed one or were not examined.
  std::size_t unlisted = 0;
  ir::Cutoff cutoff = ir::Cutoff::none;
  reduce::Reductions reductions;

  bool finished() const { return std::ranges::all_of(subjects, &Subject::finished); }
  /// "different", "same" or "inconclusive".
  std::string_view verdict() const {
    return !differences.empty() ? "different" : finished() ? "same" : "inconclusive";
  }
};

}  // namespace podproof::compare
