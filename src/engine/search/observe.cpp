#include "engine/search/observe.hpp"

#include <algorithm>
#include <bit>
#include <mutex>

#include "engine/search/space.hpp"

namespace podproof::search {

Observed observe(const ir::System& system, const ir::Limits& limits) {
  std::vector<unsigned> sizes(system.goals.empty() ? 0 : system.goals.front().onAction.size(), 1);
  std::vector<ir::Action> rules;
  for (const ir::Goal& goal : system.goals) {
    ir::Action& rule = rules.emplace_back(ir::Action{"", goal.condition});
    for (std::uint32_t field = 0; field < sizes.size(); ++field) {
      const ir::NodeId value = goal.onAction[field];
      sizes[field] =
          std::max<unsigned>(sizes[field], std::bit_width(system.expressions.possible(value)));
      if (value != 0) rule.assignments.push_back({field, value});
    }
  }
  const Layout layout(sizes);

  Space space(system, {}, limits);
  Observed observed;
  observed.cutoff = space.exhaust();
  observed.states = space.store().size();
  if (observed.cutoff != ir::Cutoff::none && observed.cutoff != ir::Cutoff::states) return observed;

  StateStore rows(layout.words(), space.limits().memory);
  StateStore::Inserter inserter(rows);
  std::mutex mutex;
  bool full = false;
  const ir::Cutoff swept = space.sweep(Kernel(system, rules, layout), space.blocks(),
                                       [&](unsigned, const Block&, Batch& batch) {
                                         batch.expand();
                                         if (batch.rows() == 0) return;
                                         const std::lock_guard lock(mutex);
                                         full = full || !rows.makeRoomFor(batch.rows() + batchSize);
                                         if (!full) inserter.insert(batch.row(0), batch.rows());
                                       });
  if (swept != ir::Cutoff::none) observed.cutoff = swept;
  if (full) observed.cutoff = ir::Cutoff::memory;
  for (StateId id = 0; id < rows.size(); ++id) observed.rows.push_back(layout.unpack(rows[id]));
  std::ranges::sort(observed.rows);
  return observed;
}

}  // namespace podproof::search
