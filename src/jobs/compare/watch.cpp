#include "jobs/compare/watch.hpp"

#include <algorithm>
#include <bit>
#include <mutex>
#include <numeric>

#include "engine/search/explore.hpp"
#include "engine/search/space.hpp"
#include "jobs/check/passes.hpp"
#include "support/error.hpp"

namespace podproof::compare {
namespace {

using ir::Bool;
using ir::Count;
using search::Batch;
using search::Block;
using search::Space;

void stopAt(ir::Cutoff cutoff) {
  if (cutoff != ir::Cutoff::none) throw CutOff{cutoff};
}

void addLabels(const Space& space, const std::vector<ir::NodeId>& fields, Machine& machine) {
  ir::Action rule{"", ir::always};
  std::vector<unsigned> sizes;
  for (std::uint32_t i = 0; i < fields.size(); ++i) {
    sizes.push_back(std::bit_width(space.system().expressions.possible(fields[i])));
    if (fields[i] != 0) rule.assignments.push_back({i, fields[i]});
  }
  const search::Layout layout(sizes);
  std::map<std::vector<search::Word>, std::uint32_t> places;
  std::mutex mutex;
  machine.labelOf.resize(space.store().idLimit());
  const auto note = [&](unsigned, const Block& block, Batch& batch) {
    batch.expand();
    std::vector<search::Word> row;
    const std::lock_guard lock(mutex);
    for (std::size_t i = 0; i < batch.rows(); ++i) {
      row.assign(batch.row(i), batch.row(i) + layout.words());
      const auto [entry, added] = places.try_emplace(row, places.size());
      if (added) machine.labels.push_back(layout.unpack(row.data()));
      machine.labelOf[block.first + batch.laneOf(i)] = entry->second;
    }
  };
  stopAt(space.sweep(search::Kernel(space.system(), {rule}, layout), space.blocks(), note));
}

graph::Adjacency edgesOf(const Space& space) {
  if (space.store().bytes() + 2 * space.transitions() * sizeof(graph::Vertex) >
      space.limits().memory) {
    throw CutOff{ir::Cutoff::memory};
  }
  graph::Adjacency edges;
  edges.starts.resize(space.store().idLimit() + 1);
  std::map<search::StateId, std::vector<graph::Vertex>> byBlock;
  std::mutex mutex;
  const auto note = [&](unsigned, const Block& block, Batch& batch) {
    batch.expand();
    if (batch.rows() == 0) return;
    std::vector<search::StateId> ids(batch.rows());
    space.store().find(batch.row(0), batch.rows(), ids.data());
    std::vector<std::size_t> next(block.count + 1);
    for (std::size_t i = 0; i < ids.size(); ++i) ++next[batch.laneOf(i) + 1U];
    std::copy(next.begin() + 1, next.end(), edges.starts.begin() + block.first + 1);
    std::partial_sum(next.begin(), next.end(), next.begin());
    std::vector<graph::Vertex> targets(ids.size());
    for (std::size_t i = 0; i < ids.size(); ++i) targets[next[batch.laneOf(i)]++] = ids[i];
    const std::lock_guard lock(mutex);
    byBlock[block.first] = std::move(targets);
  };
  stopAt(space.sweep(space.kernel(), space.blocks(), note));
  std::partial_sum(edges.starts.begin(), edges.starts.end(), edges.starts.begin());
  edges.targets.reserve(edges.starts.back());
  for (const auto& [first, targets] : byBlock)
    edges.targets.insert(edges.targets.end(), targets.begin(), targets.end());
  return edges;
}

struct Counter {
  std::uint32_t variable;
  Count value;
};

Counter addCounter(ir::System& system, const std::string& name, std::size_t size) {
  if (size > ir::valueLimit) throw InputError("the bounds are too wide to follow a difference");
  const auto variable = static_cast<std::uint32_t>(system.variables.size());
  system.variables.push_back({name, static_cast<unsigned>(size)});
  const ir::ValueSet values = ~ir::ValueSet{0} >> (ir::valueLimit - size);
  return {variable, Count(ir::Term(system.expressions.variable(variable, values)))};
}

/// Lets an action change the view only to the next of `sequence`. True once all were shown.
Bool keepTo(ir::System& system, const model::Model& model, const View& view,
            const Sequence& sequence) {
  const Counter shown = addCounter(system, "shown", sequence.size());
  const int last = static_cast<int>(sequence.size()) - 1;
  const model::Api before = view.of(model.before().api);
  for (std::size_t i = 0; i < system.actions.size(); ++i) {
    const model::Api after = view.of(model.after(i).api);
    const Bool hidden = ir::same(before, after);
    if (hidden.id() == ir::always) continue;
    Bool allowed = hidden;
    for (int k = 0; k < last; ++k) {
      allowed =
          allowed || (shown.value == k && ir::same(after, apiOf(model.config(), sequence[k + 1])));
    }
    ir::Action& action = system.actions[i];
    action.guard = system.expressions.both(action.guard, allowed.id());
    action.assignments.push_back(
        {shown.variable, pick(hidden, shown.value, incremented(shown.value, last)).id()});
  }
  return shown.value == last;
}

int codeOf(model::Fault fault) { return static_cast<int>(fault) + 1; }

/// 0 before any fault, then its code while there is only one kind.
Count noteFaults(ir::System& system, const model::Model& model) {
  const int several = codeOf(model::Fault::count);
  const Counter kind = addCounter(system, "fault", several + 1U);
  for (std::size_t i = 0; i < system.actions.size(); ++i) {
    const std::optional<model::Fault>& fault = model.steps()[i].fault;
    if (!fault) continue;
    const Count next = pick(kind.value.in(0, codeOf(*fault)), codeOf(*fault), several);
    system.actions[i].assignments.push_back({kind.variable, next.id()});
  }
  return kind.value;
}

}  // namespace

Machine watch(const model::Model& model, const reduce::Reductions& without,
              const ir::Limits& limits, Effort& effort) {
  ir::System system = model.system();
  {
    // As a goal, the view keeps its variables in the slice and gets their new ids.
    const ir::Tracing tracing(system.expressions);
    system.goals = {{"", ir::Goal::Kind::observed, ir::always,
                     ir::flatten(viewTable().back().of(model.before().api))}};
  }
  check::Reduced smaller = check::reduced(model, std::move(system), check::Recipe::exact, without);
  system = std::move(smaller.system);
  effort.reductions.merge(smaller.used);
  Space space(system, {}, limits);
  const ir::Cutoff cutoff = space.exhaust();
  effort.states += space.store().size();
  stopAt(cutoff);

  Machine machine;
  addLabels(space, system.goals[0].onAction, machine);
  machine.edges = edgesOf(space);
  machine.initial = space.blocks().front().first;
  return relabelled(std::move(machine), [](const Label& label) { return label; });
}

Runs runsShowing(const model::Model& model, const View& view, const Sequence& sequence,
                 bool byFault, const ir::Limits& limits) {
  ir::System system = model.system();
  std::vector<model::Fault> faults;
  {
    const ir::Tracing tracing(system.expressions);
    const auto seek = [&](const Bool& goal) {
      system.goals.push_back({"", ir::Goal::Kind::state, goal.id()});
    };
    const Bool done = keepTo(system, model, view, sequence);
    seek(done);
    if (byFault) {
      const Count kind = noteFaults(system, model);
      seek(done && kind == 0);
      for (const auto& [fault, budget] : model.config().bounds.faults) {
        faults.push_back(fault);
        seek(done && kind == codeOf(fault));
      }
    }
    for (ir::Action& action : system.actions)
      action.guard = system.expressions.both(action.guard, (!done).id());
  }
  const ir::Outcome outcome = search::explore(
      check::reduced(model, std::move(system), check::Recipe::quick).system, limits);
  stopAt(outcome.cutoff);

  Runs runs{outcome.findings[0].path};
  if (byFault) runs.withoutFaults = outcome.findings[1].path;
  for (std::size_t i = 0; i < faults.size(); ++i) {
    if (const auto& path = outcome.findings[i + 2].path) runs.withOnly[faults[i]] = *path;
  }
  return runs;
}

}  // namespace podproof::compare
