// What a search of the model established.
#pragma once

#include <memory>
#include <set>

#include "engine/ir/limits.hpp"
#include "model/model.hpp"
#include "results/reductions.hpp"

namespace podproof::check {

PODPROOF_ENUM(Verdict, holds, violated, bounded, inconclusive)

/// One pod, and what to ask about it.
struct Job {
  std::string scenario;
  model::Config config;
  std::vector<const model::Property*> properties;
  /// Those that are turned off.
  reduce::Reductions without;
  /// Properties for which only a short trace is of use, so that a long search is spared.
  std::set<const model::Property*> inPassing;
};

/// A run of a model that breaks a property, or reaches a witness.
struct Trace {
  std::string scenario;
  const model::Property* property = nullptr;
  std::shared_ptr<const model::Model> model;
  ir::Path path;
  /// Owns `property`, if that is a user's rule.
  std::shared_ptr<const model::Property> rule;
};

/// What a watcher sees of a trace.
struct Stream {
  /// Each version, as a line of JSON.
  std::vector<std::string> pods;
  bool endsInDeletion = false;
  /// Why the trace's rule has no value for the last.
  std::string error;
};

/// Two steps of a trace, by their index. With the second before the first, it breaks nothing.
struct Race {
  std::size_t first = 0;
  std::size_t second = 0;
};

/// Why a property is violated, and what would fix it: what was established before `cutoff`.
struct Diagnosis {
  std::optional<Race> race;
  /// Enough for a violation, and none can be left out.
  std::optional<std::vector<model::Fault>> faults;
  /// A cluster on which the property holds, within the bounds of the violation.
  std::optional<model::Cluster> fixed;
  /// Whether `fixed` is the first later release on which it does.
  bool fixedByRelease = false;
  /// Every later release was searched, and breaks the property too.
  bool laterReleasesFail = false;
  /// What makes the difference: of that release's changes, or else turned by hand.
  std::vector<model::Switch> switches;
  ir::Cutoff cutoff = ir::Cutoff::none;
};

struct Result {
  const model::Property* property = nullptr;
  Verdict verdict = Verdict::inconclusive;
  /// The bounds that the verdict is about.
  model::Bounds bounds;
  /// Without a better verdict: no run of at most this many steps breaks it.
  std::optional<std::size_t> clearTo;
  std::optional<Trace> trace;
  std::optional<Diagnosis> diagnosis;
  /// Those with which the verdict was reached.
  reduce::Reductions reductions;
  /// No shorter run than the trace does the same.
  bool shortest = false;
  /// For a user's rule: what it reads and the model lacks, or the Pods that end in its violation.
  std::vector<std::string> lacks;
  Stream stream;
};

/// A violation, as a workload's owner wants to know it.
struct Prospect {
  const model::Property* property = nullptr;
  /// The commonest faults that were found to be enough for it.
  std::vector<model::Fault> faults;
  /// Changes to the manifest with which those faults no longer break it: "without the readiness
  /// probe of 'app'".
  std::vector<std::string> remedies;
};

struct Outlook {
  /// The commonest cause first.
  std::vector<Prospect> prospects;
  /// Sentences about the manifest's own numbers.
  std::vector<std::string> cautions;
  bool triedAllRemedies = true;
};

struct Run {
  /// With the widest bounds that were finished, or else the first that were tried.
  Job job;
  std::vector<Result> results;
  std::size_t states = 0;
  std::size_t transitions = 0;
  ir::Cutoff cutoff = ir::Cutoff::none;
  /// The bounds of a wider search that was cut off.
  std::optional<model::Bounds> unfinished;
  /// Known only after a search of all states.
  std::optional<std::vector<std::string>> neverFired;
  /// The fields of its manifest that the model does not read.
  std::vector<std::string> ignoredFields;
  /// Only for a manifest.
  std::optional<Outlook> outlook;

  /// Those of all its results.
  reduce::Reductions reductions() const;
};

/// The changes that a watcher of the API can see.
struct Lifecycle {
  struct Change {
    std::set<std::string> actors;
    /// The properties that it can break.
    std::set<const model::Property*> breaks;
  };

  std::string initial;
  std::map<std::pair<std::string, std::string>, Change> changes;
  std::size_t states = 0;
  reduce::Reductions reductions;
};

std::vector<std::string> namesOf(const std::vector<model::Fault>& faults);

}  // namespace podproof::check
