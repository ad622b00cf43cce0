#pragma once

#include <mutex>
#include <set>

#include "jobs/explain/tracker.hpp"

namespace podproof::explain {

/// Explains pods, from any number of threads, and keeps the models that it builds.
class Explainer {
 public:
  explicit Explainer(Options options) : options_(std::move(options)) {}

  /// `limits` are those of all its threads together.
  Explanation explain(const History& history, const model::Cluster& cluster,
                      const ir::Limits& limits);
  /// Equal for pods that take the same search.
  std::string questionOf(const History& history, const model::Cluster& cluster) const;

 private:
  std::shared_ptr<Tracker> trackerFor(const model::Config& config, std::size_t room);

  Options options_;
  std::mutex mutex_;
  std::map<std::string, std::shared_ptr<Tracker>> trackers_;
  std::size_t kept_ = 0;
};

std::set<model::Fault> allFaults();

}  // namespace podproof::explain
