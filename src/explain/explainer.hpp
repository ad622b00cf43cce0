#pragma once

#include <mutex>
#include <set>

#include "check/story.hpp"
#include "explain/matcher.hpp"

namespace podproof::explain {

PODPROOF_ENUM(Verdict, explained, rejected, inconclusive)

struct Options {
  /// Deletion is always allowed, since a stream shows it.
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
  Verdict verdict = Verdict::inconclusive;
  /// Those of the events that were matched.
  std::vector<Cause> causes;
  std::shared_ptr<const model::Model> model;
  ir::Path path;
  std::size_t states = 0;
  ir::Cutoff cutoff = ir::Cutoff::none;

  // Unless it is explained:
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

  Explanation explain(const History& history, const model::Cluster& cluster,
                      const ir::Limits& limits);

 private:
  struct Entry {
    std::once_flag built;
    std::optional<Machine> machine;
    /// By sightings: many pods of one workload have the same.
    std::map<std::string, std::shared_ptr<const Match>> matches;
  };

  std::shared_ptr<const Match> matchOf(Entry& entry, const History& history,
                                       const ir::Limits& limits);

  Options options_;
  std::mutex mutex_;
  std::map<std::string, std::shared_ptr<Entry>> entries_;
};

std::set<model::Fault> allFaults();

}  // namespace podproof::explain
