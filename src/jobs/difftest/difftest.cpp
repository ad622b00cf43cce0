#include "jobs/difftest/difftest.hpp"

#include <algorithm>

#include "engine/graph/tour.hpp"
#include "status/protocol/wire.hpp"

namespace podproof::difftest {
namespace {

using Walk = graph::Tour::Walk;

class SuiteRun {
 public:
  SuiteRun(const Suite& suite, const Machine& machine, Subject& subject, const ir::Limits& limits)
      : suite_(suite),
        machine_(machine),
        limits_(limits),
        walker_(suite, subject),
        tour_(machine.edges),
        transition_(suite.config.pod.containers.size()),
        covered_(machine.labels.size()) {}

  void run(SuiteResult& result) {
    for (Walk walk = tour_.next(); !walk.empty() && !result.mismatch; walk = tour_.next()) {
      result.cutoff = limits_.expired();
      if (result.cutoff != ir::Cutoff::none) break;
      if (limits_.progress) limits_.progress(0, result.calls);
      ++result.cases;
      result.calls += walk.size();
      if (const std::optional<Difference> difference = take(walk))
        result.mismatch = shortest(walk, *difference);
    }
    result.covered = static_cast<std::size_t>(std::ranges::count(covered_, true));
  }

 private:
  /// Cuts `walk` off after the call that differs.
  std::optional<Difference> take(Walk& walk, Mismatch* transcript = nullptr) {
    walker_.reset();
    if (transcript != nullptr) transcript->lines.push_back(protocol::encode(walker_.lastCall()));
    for (std::size_t i = 0; i < walk.size(); ++i) {
      const auto [pod, row] = machine_.labels[walk[i]];
      ir::fill(transition_, machine_.transitions[row]);
      std::optional<Difference> difference = walker_.step(pod, transition_);
      covered_[walk[i]] = !difference;
      if (transcript != nullptr) {
        const std::string owner = suite_.pods.size() > 1 ? suite_.pods[pod].uid + ": " : "";
        transcript->calls.push_back(owner + describeCall(suite_.config, transition_.call));
        transcript->lines.push_back(protocol::encode(walker_.lastCall()));
      }
      if (difference) {
        walk.resize(i + 1);
        return difference;
      }
    }
    return {};
  }

  /// Tries every edge that is nearer than the end of `failing`, each by its shortest walk. Then
  /// leaves calls out, for a subject whose error depends on more than the state that it should
  /// have.
  Mismatch shortest(Walk failing, const Difference& first) {
    const std::size_t reach = tour_.shortestTo(failing.back()).size();
    for (const std::size_t edge : tour_.byDistance()) {
      Walk walk = tour_.shortestTo(edge);
      if (walk.size() > reach || walk.size() >= failing.size() ||
          limits_.expired() != ir::Cutoff::none)
        break;
      if (take(walk)) failing = walk;
    }
    while (dropDetour(failing)) continue;
    Mismatch mismatch;
    mismatch.difference = take(failing, &mismatch).value_or(first);
    return mismatch;
  }

  /// Replaces some first part of the walk by a shorter way there, or leaves out a loop.
  bool dropDetour(Walk& failing) {
    const std::vector<graph::Vertex>& targets = machine_.edges.targets;
    for (std::size_t i = failing.size(); i-- > 0 && limits_.expired() == ir::Cutoff::none;) {
      const auto at = failing.begin() + static_cast<std::ptrdiff_t>(i);
      std::vector<Walk> starts{tour_.shortestTo(*at)};
      if (i + 1 < failing.size() && targets[*at] == (i == 0 ? 0 : targets[*(at - 1)]))
        starts.emplace_back(failing.begin(), at);
      for (Walk& walk : starts) {
        walk.insert(walk.end(), at + 1, failing.end());
        if (walk.size() < failing.size() && take(walk)) {
          failing = walk;
          return true;
        }
      }
    }
    return false;
  }

  const Suite& suite_;
  const Machine& machine_;
  const ir::Limits& limits_;
  Walker walker_;
  graph::Tour tour_;
  Transition transition_;
  std::vector<bool> covered_;
};

}  // namespace

SuiteResult runSuite(const Suite& suite, Subject& subject, const ir::Limits& limits) {
  Machine machine = machineOf(suite.config, suite.hurried, limits);
  if (suite.anyOrder && machine.cutoff == ir::Cutoff::none)
    machine = inAnyOrder(suite.config, machine);
  if (suite.pods.size() > 1) machine = interleaved(machine);
  SuiteResult result{suite.name, machine.modelStates, machine.edges.vertices(),
                     machine.labels.size()};
  result.cutoff = machine.cutoff;
  if (result.cutoff == ir::Cutoff::none) SuiteRun(suite, machine, subject, limits).run(result);
  return result;
}

}  // namespace podproof::difftest
