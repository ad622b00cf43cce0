#include "engine/reduce/place_tests.hpp"

#include "engine/ir/limits.hpp"

namespace podproof::reduce {
namespace {

/// Gini's measure: 0 if none or all are wanted.
double mixture(std::size_t wanted, std::size_t all) {
  return static_cast<double>(wanted) * static_cast<double>(all - wanted) / static_cast<double>(all);
}

}  // namespace

PlaceTests::PlaceTests(const ControlGraph& graph, ir::System& system)
    : expressions_(system.expressions) {
  const std::vector<ir::NodeId> nodes = system.variableNodes();
  for (const ControlGraph::Control& control : graph.controls) {
    const unsigned size = system.variables[control.variable].size;
    for (ir::NodeId value = size == 2 ? 1 : 0; value < size; ++value) {
      Places where(graph.places.size());
      for (std::size_t i = 0; i < where.size(); ++i)
        where[i] = control.in(graph.places[i]) == value;
      tests_.emplace_back(expressions_.equal(nodes[control.variable], value), std::move(where));
    }
  }
}

ir::NodeId PlaceTests::of(const Places& wanted) {
  const auto [entry, added] = known_.try_emplace(wanted);
  if (added) entry->second = tree(~Places(wanted.size()), wanted);
  return entry->second;
}

ir::NodeId PlaceTests::tree(const Places& among, const Places& wanted) {
  if (wanted.none()) return ir::never;
  if (wanted == among) return ir::always;
  ir::checkpoint();
  const std::size_t all = among.count();
  const std::size_t hits = wanted.count();
  std::pair<double, std::size_t> best{std::numeric_limits<double>::max(), 0};
  for (std::size_t i = 0; i < tests_.size(); ++i) {
    const std::size_t passing = (among & tests_[i].second).count();
    if (passing == 0 || passing == all) continue;
    const std::size_t passingHits = (wanted & tests_[i].second).count();
    best = std::min(
        best, {mixture(passingHits, passing) + mixture(hits - passingHits, all - passing), i});
  }
  const auto& [test, where] = tests_[best.second];
  const ir::NodeId then = tree(among & where, wanted & where);
  return expressions_.choice(test, then, tree(among - where, wanted - where));
}

}  // namespace podproof::reduce
