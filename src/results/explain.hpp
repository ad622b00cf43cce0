// The hidden steps behind the pods of a stream.
#pragma once

#include <set>

#include "results/check.hpp"

namespace podproof::explain {

/// How far back from the first unmatched sighting a fault is looked for.
constexpr std::size_t faultWindow = 8;
/// The kubelet sees no restart that this many sightings ahead do not show.
constexpr std::size_t restartWindow = 3;
/// In a wide pod, nothing happens to a container that this many changes of containers ahead do not
/// show, unless the kubelet has to do it.
constexpr std::size_t containerWindow = 2;

/// A field in which a state differs from a sighting.
struct Difference {
  std::string field;
  std::string observed;
  std::string model;

  /// The field as a Pod has it.
  std::string label() const;
};

PODPROOF_ENUM(Verdict, explained, rejected, inconclusive)

struct Options {
  /// What the stream states is allowed anyway: a deletion, a deadline, an image error, the
  /// rejection of a new pod, an OOM kill, the Eviction API and changes of the spec.
  std::set<model::Fault> faults;
  /// How many more faults to try where the stream cannot be followed.
  int extraFaults = 2;
  /// The steps will be shown, so it pays to leave out those that are not needed.
  bool needsSteps = false;
};

/// A fault in an explanation.
struct Cause {
  model::Fault fault;
  /// It happened between these events; 0 is the time before the stream.
  std::uint64_t after = 0;
  std::uint64_t before = 0;
  /// "between events 7 and 8, the node reboots, so init container 'setup' runs again".
  std::string text;
  /// If the stream does not state it: where to look for a confirmation.
  std::string confirmation;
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

  /// The model always has one, since a watcher sees every pod with grace period 0 before it goes.
  bool hasFinalizer = false;
  /// A description of the API object, without a finalizer that the pod does not have.
  std::string worded(std::string api) const;

  // Unless it is explained:
  /// Why no limit would have been enough.
  std::string obstacle;
  std::uint64_t lastMatched = 0;
  std::uint64_t event = 0;
  std::string shown;
  /// What the model could show next, the nearest first, and how that one differs.
  std::vector<std::string> couldShow;
  std::vector<Difference> differences;
  /// `containerWindow` is among the bounds of the rejection.
  bool boundsContainers = false;
};

struct PodFinding {
  std::string uid;
  std::string namespaceName;
  std::string name;
  std::uint64_t events = 0;
  /// One for each cluster.
  std::vector<Verdict> verdicts;
  /// From the cluster that explains it with the fewest faults, or else gets furthest; the newest of
  /// equals.
  Explanation explanation;
  std::size_t cluster = 0;
};

struct Findings {
  std::vector<model::Cluster> clusters;
  Options options;
  std::vector<PodFinding> pods;

  /// The clusters with this verdict for one pod, or for the whole stream.
  std::vector<bool> having(Verdict verdict, const PodFinding* pod = nullptr) const;
};

}  // namespace podproof::explain
