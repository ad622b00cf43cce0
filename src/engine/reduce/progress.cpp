#include "engine/reduce/progress.hpp"

#include <boost/graph/adjacency_list.hpp>
#include <boost/graph/strong_components.hpp>

#include "engine/reduce/place_tests.hpp"

namespace podproof::reduce {
namespace {

/// A place where no goal can hold is a component of its own.
std::vector<std::size_t> componentsOf(const ControlGraph& graph) {
  boost::adjacency_list<> within(graph.places.size());
  for (std::uint32_t to = 0; to < graph.places.size(); ++to) {
    for (const ControlGraph::Edge& edge : graph.into[to]) {
      if (edge.from != to && graph.hasGoal[edge.from] && graph.hasGoal[to])
        boost::add_edge(edge.from, to, within);
    }
  }
  std::vector<std::size_t> component(graph.places.size());
  boost::strong_components(within, component.data());
  return component;
}

}  // namespace

ir::System withoutPassingPlaces(ir::System system, const ControlGraph& graph) {
  const std::size_t size = graph.places.size();
  const std::vector<std::size_t> component = componentsOf(graph);
  using Actions = boost::dynamic_bitset<>;
  Actions fair(system.actions.size());
  for (std::size_t i = 0; i < fair.size(); ++i) {
    const bool hasWays =
        system.actions[i].joined || (i + 1 < fair.size() && system.actions[i + 1].joined);
    fair[i] = system.actions[i].fair && !hasWays;
  }

  std::vector<Actions> leadOut(size, fair);
  std::vector<Actions> enabled(size, Actions(fair.size()));
  for (std::uint32_t to = 0; to < size; ++to) {
    for (const auto& [from, way] : graph.into[to]) {
      const ControlGraph::Case& taken = graph.cases[way];
      if (taken.surelyEnabled) enabled[from].set(taken.action);
      if (component[from] == component[to]) leadOut[component[to]].reset(taken.action);
    }
  }
  for (std::size_t place = 0; place < size; ++place) leadOut[component[place]] &= enabled[place];

  Places lasting(size);
  for (std::size_t place = 0; place < size; ++place)
    lasting[place] = graph.hasGoal[place] && leadOut[component[place]].none();
  const ir::NodeId there = PlaceTests(graph, system).of(lasting);
  for (ir::Goal& goal : system.goals) {
    if (goal.kind == ir::Goal::Kind::stuck)
      goal.condition = system.expressions.both(goal.condition, there);
  }
  return system;
}

}  // namespace podproof::reduce
