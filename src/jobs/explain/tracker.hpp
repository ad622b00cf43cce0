// Follows streams through the model of one kind of pod, with the cheapest search that settles each.
#pragma once

#include <mutex>

#include "jobs/explain/matcher.hpp"

namespace podproof::explain {

/// Threads can share it.
class Tracker {
 public:
  explicit Tracker(model::Config config) : config_(std::move(config)) {}

  struct Result {
    /// Its steps are a run of the model with no reduction, and no run within the matcher's bounds
    /// gets further, unless it is cut off.
    Match match;
    std::shared_ptr<const Machine> machine;
    reduce::Reductions reductions;
    /// The matcher has kept to `Timing::late`.
    bool boundsContainers = false;
  };

  /// Throws CutOff if a limit is hit before any search has begun.
  std::shared_ptr<const Result> follow(const std::vector<Sighting>& sightings, int extraFaults,
                                       const ir::Limits& limits);

 private:
  bool isWide() const { return config_.pod.containers.size() >= check::widePod; }
  Timing usualTiming() const { return isWide() ? Timing::late : Timing::any; }
  std::shared_ptr<const Machine> machineFor(check::Recipe recipe);
  void find(Result& result, const std::vector<Sighting>& sightings, int extraFaults,
            const ir::Limits& limits);
  void confirm(Result& result, const std::vector<Sighting>& sightings, int extraFaults,
               const ir::Limits& limits);

  model::Config config_;
  std::mutex building_;
  std::shared_ptr<const model::Model> model_;
  std::map<check::Recipe, std::shared_ptr<const Machine>> machines_;
  std::mutex remembering_;
  /// By sightings: many pods of one workload have the same.
  std::map<std::string, std::shared_ptr<const Result>> results_;
};

}  // namespace podproof::explain
