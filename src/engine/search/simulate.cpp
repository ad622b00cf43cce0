#include "engine/search/simulate.hpp"

#include <algorithm>
#include <mutex>

#include "engine/ir/evaluate.hpp"
#include "engine/search/parallel.hpp"
#include "engine/search/walks.hpp"

namespace podproof::search {
namespace {

/// Drops runs of steps, long ones first, while the rest still reaches the goal.
ir::Path pruned(const ir::System& system, const ir::Goal& goal, ir::Path path,
                const ir::Limits& limits) {
  for (std::size_t before = 0; before != path.actions.size();) {
    before = path.actions.size();
    for (std::size_t span = before / 2; span > 0; span = span > 8 ? span / 2 : span - 1) {
      for (std::size_t at = 0;
           at + span <= path.actions.size() && limits.expired() == ir::Cutoff::none;) {
        ir::Path shorter = path;
        const auto first = shorter.actions.begin() + static_cast<std::ptrdiff_t>(at);
        shorter.actions.erase(first, first + static_cast<std::ptrdiff_t>(span));
        if (ir::reaches(system, shorter, goal)) {
          path = std::move(shorter);
        } else {
          at += span > 8 ? span : 1;
        }
      }
    }
  }
  return path;
}

class Simulation {
 public:
  Simulation(ir::System system, const ir::Limits& limits)
      : system_(std::move(system)),
        limits_(limits),
        kernel_(system_, system_.actions, ir::nearGoals(system_)),
        finders_(system_.goals.size(), SIZE_MAX) {
    outcome_.findings.resize(system_.goals.size());
  }

  ir::Outcome run() {
    const std::size_t batches = (limits_.runs + batchSize - 1) / batchSize;
    inParallel(
        threadCount(limits_.threads), 0, batches, [&](unsigned thread) { return proceed(thread); },
        [&](unsigned, std::size_t number) { walk(number); });
    const ir::Cutoff expired = limits_.expired();
    for (std::size_t i = 0; i < finders_.size(); ++i) {
      std::optional<ir::Path>& path = outcome_.findings[i].path;
      if (path) path = pruned(system_, system_.goals[i], *path, limits_);
      if (!path && system_.goals[i].kind != ir::Goal::Kind::stuck)
        outcome_.cutoff = expired != ir::Cutoff::none ? expired : ir::Cutoff::runs;
    }
    return outcome_;
  }

 private:
  bool proceed(unsigned thread) {
    const std::lock_guard lock(mutex_);
    if (thread == 0 && limits_.progress) limits_.progress(length(), outcome_.states);
    for (std::size_t i = 0; i < finders_.size(); ++i) {
      if (finders_[i] == SIZE_MAX && system_.goals[i].kind != ir::Goal::Kind::stuck)
        return limits_.expired() == ir::Cutoff::none;
    }
    return false;
  }

  std::size_t length() const {
    return limits_.depth == SIZE_MAX ? defaultRunLength : limits_.depth;
  }

  void walk(std::size_t number) {
    const std::size_t count = std::min(batchSize, limits_.runs - number * batchSize);
    Walks walks(system_, kernel_, count, limits_.seed << 32U ^ number);
    for (std::size_t depth = 0; limits_.expired() == ir::Cutoff::none; ++depth) {
      for (std::size_t goal = 0; goal < finders_.size(); ++goal) {
        const bool fits = depth < length() || system_.goals[goal].kind == ir::Goal::Kind::state;
        if (const auto lanes = walks.batch().where(goal); fits && !lanes.empty())
          note(number, goal, walks, lanes.front());
      }
      if (depth == length() || !walks.advance()) break;
    }
    const std::lock_guard lock(mutex_);
    for (std::size_t lane = 0; lane < count; ++lane)
      outcome_.transitions += walks.actions(lane).size();
    outcome_.states = outcome_.transitions;
  }

  /// Batches are begun in order and all are finished, so the lowest number does not depend on
  /// threads.
  void note(std::size_t number, std::size_t goal, const Walks& walks, std::size_t lane) {
    const std::lock_guard lock(mutex_);
    if (finders_[goal] <= number) return;
    finders_[goal] = number;
    ir::Path& path = outcome_.findings[goal].path.emplace(ir::Path{walks.actions(lane)});
    if (system_.goals[goal].kind == ir::Goal::Kind::step)
      path.actions.push_back(
          ir::finalAction(system_, system_.goals[goal], Layout(system_).unpack(walks.state(lane))));
  }

  ir::System system_;
  const ir::Limits& limits_;
  Kernel kernel_;
  std::mutex mutex_;
  /// For each goal, the batch whose path is kept.
  std::vector<std::size_t> finders_;
  ir::Outcome outcome_;
};

}  // namespace

ir::Outcome simulate(const ir::System& system, const ir::Limits& limits) {
  return Simulation(system, limits).run();
}

std::vector<ir::Valuation> sampleStates(const ir::System& system, std::size_t batches) {
  const Kernel kernel(system, system.actions, std::vector<ir::NodeId>());
  const Layout layout(system);
  std::vector<ir::Valuation> states{system.initial()};
  for (std::size_t number = 0; number < batches; ++number) {
    Walks walks(system, kernel, batchSize, number);
    for (std::size_t depth = 0; depth < defaultRunLength / 2 && walks.advance(); ++depth) {
      for (std::size_t lane = 0; lane < batchSize; ++lane)
        states.push_back(layout.unpack(walks.state(lane)));
    }
  }
  return states;
}

}  // namespace podproof::search
