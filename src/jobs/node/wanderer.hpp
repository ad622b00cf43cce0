// Looks for rare paths: random runs of the model, of which it prefers those that show something
// new.
#pragma once

#include <random>
#include <unordered_set>

#include "jobs/node/life.hpp"

namespace podproof::node {

class Wanderer {
 public:
  Wanderer(std::set<model::Fault> faults, std::uint64_t seed)
      : faults_(std::move(faults)), random_(seed) {}

  /// With at most `budget` faults, which are taken from it.
  Plan planFor(const Life& life, int& budget);

 private:
  struct Walk {
    Plan plan;
    /// A hash of each change that a watcher sees, and has not been shown yet.
    std::unordered_set<std::size_t> news;
    int faults = 0;
    model::Fault lastFault{};
  };

  std::vector<double> likings(const Life& life);
  Walk walk(const Life& life, int budget);

  std::set<model::Fault> faults_;
  std::mt19937_64 random_;
  std::unordered_set<std::size_t> shown_;
  std::map<model::Fault, int> turns_;
};

}  // namespace podproof::node
