#include "ir/dead_values.hpp"

#include <boost/dynamic_bitset.hpp>
#include <set>

#include "ir/substitution.hpp"

namespace podproof::ir {
namespace {

using Variables = boost::dynamic_bitset<>;

/// What each expression reads.
class Supports {
 public:
  explicit Supports(const System& system) : system_(system) {}

  const Variables& of(NodeId id) {
    while (known_.size() <= id) {
      const Node& node = system_.expressions[static_cast<NodeId>(known_.size())];
      Variables read(system_.variables.size());
      if (node.op == Op::variable) {
        read.set(node.a);
      } else if (node.op != Op::constant) {
        read = known_[node.a] | known_[node.b] | known_[node.c];
      }
      known_.push_back(std::move(read));
    }
    return known_[id];
  }

 private:
  const System& system_;
  std::vector<Variables> known_;
};

/// Those that some guard requires to have one value, as of a program counter.
void addControls(const Expressions& graph, NodeId guard, std::set<std::uint32_t>& controls) {
  const Node& node = graph[guard];
  if (node.op == Op::both) {
    addControls(graph, node.a, controls);
    addControls(graph, node.b, controls);
  } else if (node.op == Op::equal && isConstant(node.a) && graph[node.b].op == Op::variable) {
    controls.insert(graph[node.b].a);
  }
}

/// An action that is possible at one value of the control variable.
struct Edge {
  NodeId from;
  ValueSet to;
  std::vector<Assignment> assignments;
};

/// For each value of `control`, the variables that may be read before they are written.
std::vector<Variables> liveVariables(System& system, Supports& supports, std::uint32_t control) {
  const std::vector<NodeId> nodes = system.variableNodes();
  std::vector<Variables> live(system.variables[control].size, Variables(nodes.size()).set(control));
  std::vector<Edge> edges;
  for (NodeId value = 0; value < live.size(); ++value) {
    Substitution here(system.expressions);
    here.replace(nodes[control], value);
    for (const Goal& goal : system.goals) {
      live[value] |= supports.of(here(goal.condition));
      for (const NodeId step : goal.onAction) live[value] |= supports.of(here(step));
    }
    for (const Action& action : system.actions) {
      if (here(action.guard) == never) continue;
      live[value] |= supports.of(here(action.guard));
      Edge& edge = edges.emplace_back(Edge{value, ValueSet{1} << value, action.assignments});
      for (auto& [variable, assigned] : edge.assignments) {
        assigned = here(assigned);
        if (variable == control) edge.to = system.expressions.possible(assigned);
      }
    }
  }
  for (std::vector<Variables> before; before != live;) {
    before = live;
    for (const Edge& edge : edges) {
      Variables later(nodes.size());
      for (std::size_t value = 0; value < live.size(); ++value) {
        if ((edge.to >> value & 1U) != 0) later |= live[value];
      }
      for (const auto& [variable, assigned] : edge.assignments) {
        if (later.test_set(variable, false)) live[edge.from] |= supports.of(assigned);
      }
      live[edge.from] |= later;
    }
  }
  return live;
}

void reset(System& system, std::uint32_t control, const std::vector<Variables>& live) {
  Expressions& graph = system.expressions;
  const std::vector<NodeId> nodes = system.variableNodes();
  for (Action& action : system.actions) {
    std::vector<NodeId> after = nodes;
    for (const auto& [variable, value] : action.assignments) after[variable] = value;
    action.assignments.clear();
    for (std::uint32_t i = 0; i < nodes.size(); ++i) {
      if (after[i] == nodes[i] && after[control] == nodes[control]) continue;
      NodeId dead = never;
      for (NodeId value = 0; value < live.size(); ++value) {
        if (!live[value][i]) dead = graph.either(dead, graph.equal(after[control], value));
      }
      const NodeId value = graph.choice(dead, system.variables[i].initial, after[i]);
      if (value != nodes[i]) action.assignments.push_back({i, value});
    }
  }
}

}  // namespace

System forgettingDeadValues(System system) {
  std::set<std::uint32_t> controls;
  for (const Action& action : system.actions)
    addControls(system.expressions, action.guard, controls);
  Supports supports(system);
  // Every analysis is of the actions as they came, whose resets would only add reads.
  std::vector<std::vector<Variables>> lives;
  lives.reserve(controls.size());
  for (const std::uint32_t control : controls)
    lives.push_back(liveVariables(system, supports, control));
  auto live = lives.begin();
  for (const std::uint32_t control : controls) reset(system, control, *live++);
  return system;
}

}  // namespace podproof::ir
