#include "jobs/check/diagnosis.hpp"

#include "jobs/check/race.hpp"
#include "jobs/check/variants.hpp"

namespace podproof::check {
namespace {

using namespace model;

/// Raises each binary to at least `release`, and keeps the gates and switches that were set by
/// hand.
Cluster upgraded(const Cluster& cluster, const Release& release) {
  return cluster.movedTo(std::max(cluster.kubelet(), release, isBefore).name(),
                         std::max(cluster.controlPlane(), release, isBefore).name());
}

class Diagnoser {
 public:
  /// Thrown when a search has no verdict.
  struct Stopped {
    ir::Cutoff cause;
  };

  Diagnoser(const Trace& trace, const ir::Limits& limits, Diagnosis& diagnosis)
      : trace_(trace), config_(trace.model->config()), limits_(limits), diagnosis_(diagnosis) {}

  void run() {
    faults_ = minimalSubset(faultsOf(*trace_.model, trace_.path), [&](const auto& fewer) {
      return isViolated(withOnly(config_, fewer));
    });
    diagnosis_.faults = faults_;

    Cluster latest = config_.cluster;
    for (const Release& release : Release::landmarks()) {
      if (!release.version()) break;
      const Cluster next = upgraded(config_.cluster, release);
      const std::vector<Switch> changes = switchesBetween(latest, next);
      if (!changes.empty() && holdsOn(next)) {
        diagnosis_.fixed = next;
        diagnosis_.fixedByRelease = true;
        diagnosis_.switches = minimalSubset(changes, [&](const auto& fewer) {
          return !fewer.empty() && holdsOn(withTurned(latest, fewer));
        });
        return;
      }
      latest = next;
    }
    diagnosis_.laterReleasesFail = true;
    findSwitches(latest);
  }

 private:
  bool isViolated(const Config& config) const {
    if (limits_.expired() != ir::Cutoff::none) throw Stopped{limits_.expired()};
    const Run run =
        runJob({trace_.scenario, config, {trace_.property}}, Engine::explicitStates, limits_);
    if (run.results[0].verdict == Verdict::inconclusive) throw Stopped{run.cutoff};
    return run.results[0].verdict == Verdict::violated;
  }

  /// Most candidates fail with the same few faults, which is far cheaper to find out.
  bool holdsOn(const Cluster& cluster) const {
    Config config = config_;
    config.cluster = cluster;
    if (faults_.size() < config.bounds.faults.size() && isViolated(withOnly(config, faults_)))
      return false;
    return !isViolated(config);
  }

  /// Tries every way to add `more` of `choices`, from `first` on, to `turned`.
  bool trySets(const Cluster& base, const std::vector<Switch>& choices, std::size_t more,
               std::size_t first = 0, const std::vector<Switch>& turned = {}) {
    if (more == 0) {
      if (!holdsOn(withTurned(base, turned))) return false;
      diagnosis_.fixed = withTurned(base, turned);
      diagnosis_.switches = turned;
      return true;
    }
    for (std::size_t i = first; i < choices.size(); ++i) {
      std::vector<Switch> wider = turned;
      wider.push_back(choices[i]);
      if (trySets(base, choices, more - 1, i + 1, wider)) return true;
    }
    return false;
  }

  /// The fewest changes that `base` lacks. If all together do not help, one to take back.
  void findSwitches(const Cluster& base) {
    std::vector<Switch> off;
    std::vector<Switch> on;
    for (const SwitchInfo& info : switchTable()) (base.has(info.id) ? on : off).push_back(info.id);
    if (trySets(base, off, 1)) return;
    if (off.size() > 1 && holdsOn(withTurned(base, off))) {
      for (std::size_t size = 2; size <= off.size(); ++size) {
        if (trySets(base, off, size)) return;
      }
    }
    std::ranges::reverse(on);
    trySets(base, on, 1);
  }

  const Trace& trace_;
  const Config& config_;
  const ir::Limits& limits_;
  Diagnosis& diagnosis_;
  std::vector<Fault> faults_;
};

}  // namespace

Diagnosis diagnose(const Trace& trace, ir::Limits limits) {
  limits.depth = SIZE_MAX;
  Diagnosis diagnosis{raceIn(trace, limits)};
  try {
    Diagnoser(trace, limits, diagnosis).run();
  } catch (const Diagnoser::Stopped& stopped) {
    diagnosis.cutoff = stopped.cause;
  }
  return diagnosis;
}

std::vector<Verdict> verdictsByRelease(const Trace& trace, ir::Limits limits) {
  limits.depth = SIZE_MAX;
  const Config config = withOnly(trace.model->config(), faultsOf(*trace.model, trace.path));
  const std::vector<Release> releases = Release::landmarks();
  std::vector<Verdict> verdicts(releases.size() - 1, Verdict::inconclusive);
  // The newest matter most.
  for (std::size_t i = verdicts.size(); i-- > 0 && limits.expired() == ir::Cutoff::none;) {
    Config moved = config;
    moved.cluster = config.cluster.movedTo(releases[i].name(), releases[i].name());
    verdicts[i] = runJob({trace.scenario, moved, {trace.property}}, Engine::explicitStates, limits)
                      .results[0]
                      .verdict;
  }
  return verdicts;
}

}  // namespace podproof::check
