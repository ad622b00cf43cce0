#include "engine/reduce/lift.hpp"

#include <algorithm>
#include <map>
#include <stdexcept>

#include "engine/ir/evaluate.hpp"

namespace podproof::reduce {
namespace {

using Actions = std::vector<std::uint32_t>;

/// Goes round the cycle until a state comes again. Before its step i, and at its end, each of
/// `extra[i]` is taken if it changes the state.
ir::Path closed(const ir::System& system, const ir::Path& lasso,
                const std::vector<Actions>& extra) {
  const auto cycle = std::span(lasso.actions).subspan(lasso.loop.value_or(0));
  ir::Path path{{lasso.actions.data(), cycle.data()}};
  ir::Valuation state = ir::run(system, path.actions).back();
  const auto take = [&](std::uint32_t action, bool evenIfIdle) {
    const ir::Valuation next =
        ir::Evaluation(system.expressions, state).after(system.actions[action]).value_or(state);
    if (evenIfIdle || next != state) path.actions.push_back(action);
    state = next;
  };
  std::map<ir::Valuation, std::size_t> entered;
  while (entered.emplace(state, path.actions.size()).second) {
    for (std::size_t i = 0; i <= cycle.size(); ++i) {
      for (const std::uint32_t action : extra[i]) take(action, false);
      if (i < cycle.size()) take(cycle[i], true);
    }
  }
  path.loop = entered[state];
  return path;
}

}  // namespace

ir::Path lifted(const ir::System& whole, const ir::System& smaller, const ir::Path& path) {
  if (!path.loop) return path;
  const std::vector<ir::Valuation> states = ir::run(smaller, path.actions);
  const auto cycle = std::span(states).subspan(*path.loop);
  std::vector<Actions> extra(cycle.size());
  while (true) {
    ir::Path lasso = closed(whole, path, extra);
    const std::optional<std::uint32_t> owed = ir::neglectedAction(whole, lasso);
    if (!owed) return lasso;
    const auto unseen = std::ranges::find_if(cycle, [&](const ir::Valuation& state) {
      return !ir::Evaluation(smaller.expressions, state).changes(smaller.actions[*owed]);
    });
    Actions& there = extra.at(static_cast<std::size_t>(unseen - cycle.begin()));
    if (std::ranges::count(there, *owed) > 0) throw std::logic_error("a lasso cannot be made fair");
    there.push_back(*owed);
  }
}

}  // namespace podproof::reduce
