#pragma once

#include <mutex>
#include <set>

#include "jobs/check/story.hpp"
#include "jobs/explain/tracker.hpp"

namespace podproof::explain {

PODPROOF_ENUM(Verdict, explained, rejected, inconclusive)

struct Options {
  /// A deletion, a deadline, an image error and the rejection of a new pod are allowed anyway.
  std::set<model::Fault> faults;
  /// How many more faults to try where the stream cannot be followed.
  int extraFaults = 2;
};

/// A fault in an explanation.
struct Cause {
  model::Fault fault;
  /// It happened between these events; 0 is the time before the stream.
  std::uint64_t after = 0;
  std::uint64_t before = 0;
  /// "between events 7 and 8, the node reboots, so init container 'setup' runs again".
  std::string text;
};

struct Explanation {
  /// `path` is a run of its model.
  model::Config config;
  Verdict verdict = Verdict::inconclusive;
  /// Those of the events that were matched.
  std::vector<Cause> causes;
  ir::Path path;
  std::size_t states = 0;
  ir::Cutoff cutoff = ir::Cutoff::none;
  reduce::Reductions reductions;

  // Unless it is explained:
  /// Why no limit would have been enough.
  std::string obstacle;
  std::uint64_t lastMatched = 0;
  std::uint64_t event = 0;
  std::string shown;
  /// What the model could show next, the nearest first, and how that one differs.
  std::vector<std::string> couldShow;
  std::vector<Difference> differences;
};

/// Explains pods, from any number of threads, and keeps the models that it builds.
class Explainer {
 public:
  explicit Explainer(Options options) : options_(std::move(options)) {}

  /// `limits` are those of all its threads together.
  Explanation explain(const History& history, const model::Cluster& cluster,
                      const ir::Limits& limits);

 private:
  std::shared_ptr<Tracker> trackerFor(const model::Config& config, std::size_t room);

  Options options_;
  std::mutex mutex_;
  std::map<std::string, std::shared_ptr<Tracker>> trackers_;
  std::size_t kept_ = 0;
};

std::set<model::Fault> allFaults();

}  // namespace podproof::explain
