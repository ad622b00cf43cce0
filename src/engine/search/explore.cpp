#include "engine/search/explore.hpp"

#include <algorithm>
#include <mutex>

#include "engine/ir/evaluate.hpp"
#include "engine/search/liveness.hpp"
#include "engine/search/space.hpp"

namespace podproof::search {
namespace {

using Kind = ir::Goal::Kind;

/// Deepens `space` and fills in, for each state or step goal, the least of its nearest states.
ir::Cutoff searchSafety(Space& space, std::vector<StateId>& nearest) {
  std::vector<std::size_t> open(nearest.size());
  for (std::size_t i = 0; i < open.size(); ++i) open[i] = i;
  std::mutex mutex;
  const Space::Visit look = [&](unsigned, const Block& block, Batch& batch) {
    for (const std::size_t goal : open) {
      for (const std::uint8_t lane : batch.where(goal)) {
        const std::lock_guard lock(mutex);
        const StateId id = block.first + lane;
        if (nearest[goal] == noState || space.store().precedes(id, nearest[goal]))
          nearest[goal] = id;
      }
    }
  };
  while (!space.exhausted() && (!open.empty() || nearest.empty())) {
    if (space.depth() > space.limits().depth) return ir::Cutoff::depth;
    if (const ir::Cutoff cutoff = space.deepen(look); cutoff != ir::Cutoff::none) return cutoff;
    std::erase_if(open, [&](std::size_t goal) { return nearest[goal] != noState; });
  }
  return ir::Cutoff::none;
}

}  // namespace

ir::Outcome explore(const ir::System& original, const ir::Limits& limits) {
  ir::System system = original;
  const std::vector<ir::NodeId> conditions = ir::nearGoals(system);
  Space space(system, conditions, limits);
  std::vector<StateId> nearest(system.goals.size(), noState);

  ir::Outcome outcome;
  outcome.cutoff = searchSafety(space, nearest);
  outcome.findings.resize(system.goals.size());
  outcome.states = space.store().size();
  outcome.transitions = space.transitions();
  outcome.depth = std::max<std::size_t>(space.depth(), 1) - 1;
  if (space.exhausted()) outcome.fired = space.fired();

  std::vector<std::size_t> reached;
  std::vector<StateId> targets;
  std::vector<std::vector<std::uint32_t>> endings;
  for (std::size_t i = 0; i < system.goals.size(); ++i) {
    const ir::Goal& goal = system.goals[i];
    std::vector<std::uint32_t> ending;
    if (goal.kind != Kind::stuck) {
      outcome.findings[i].unreachable = nearest[i] == noState && space.exhausted();
      if (nearest[i] == noState && space.depth() > 0) outcome.findings[i].clearTo = outcome.depth;
      if (nearest[i] != noState && goal.kind == Kind::step &&
          space.depthOf(nearest[i]) == limits.depth) {
        // Its last step would be one too many.
        outcome.findings[i].clearTo = limits.depth;
        outcome.cutoff = ir::Cutoff::depth;
        nearest[i] = noState;
      } else if (nearest[i] != noState && goal.kind == Kind::step) {
        ending.push_back(
            ir::finalAction(system, goal, Layout(system).unpack(space.store()[nearest[i]].data())));
      }
    } else if (space.exhausted() || outcome.cutoff == ir::Cutoff::states) {
      FairCycle cycle = findFairCycle(space, goal.condition);
      if (cycle.cutoff != ir::Cutoff::none) outcome.cutoff = cycle.cutoff;
      outcome.findings[i].unreachable =
          cycle.entry == noState && cycle.cutoff == ir::Cutoff::none && space.exhausted();
      nearest[i] = cycle.entry;
      ending = std::move(cycle.actions);
    }
    if (nearest[i] == noState) continue;
    reached.push_back(i);
    targets.push_back(nearest[i]);
    endings.push_back(std::move(ending));
  }

  std::vector<ir::Path> paths = space.pathsTo(targets);
  for (std::size_t i = 0; i < reached.size(); ++i) {
    if (system.goals[reached[i]].kind == Kind::stuck) paths[i].loop = paths[i].actions.size();
    paths[i].actions.insert(paths[i].actions.end(), endings[i].begin(), endings[i].end());
    outcome.findings[reached[i]].path = std::move(paths[i]);
  }
  return outcome;
}

}  // namespace podproof::search
