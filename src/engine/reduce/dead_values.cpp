#include "engine/reduce/dead_values.hpp"

#include <deque>
#include <unordered_map>

#include "engine/ir/limits.hpp"
#include "engine/ir/substitution.hpp"

namespace podproof::reduce {
namespace {

/// What has to be live before an edge, for `after` to be right after it.
class Needs {
 public:
  Needs(const ControlGraph& graph, bool everyGuard) : graph_(graph), everyGuard_(everyGuard) {}

  /// Calls `visit` with each edge into a place and what it needs.
  template <class Visit>
  void ofEdgesInto(std::uint32_t to, const Variables& after, Visit visit) {
    ir::checkpoint();
    const std::uint64_t later = sets_.idOf(after);
    for (const auto& [from, way] : graph_.into[to]) {
      const bool matters = everyGuard_ || from != to;
      const auto [entry, added] =
          known_.try_emplace(later << 32U | way << 1U | (matters ? 1U : 0U));
      if (added) entry->second = sets_.idOf(before(graph_.cases[way], matters, sets_[later]));
      visit(from, sets_[entry->second]);
    }
  }

 private:
  Variables before(const ControlGraph::Case& way, bool matters, const Variables& after) const {
    Variables kept = after;
    Variables read(after.size());
    for (const auto& [variable, sources] : way.flows) {
      if (!kept.test_set(variable, false)) continue;
      read |= graph_.sets[sources];
      matters = true;
    }
    return matters ? kept | read | graph_.sets[way.decides] : kept;
  }

  const ControlGraph& graph_;
  bool everyGuard_;
  VariableSets sets_;
  std::unordered_map<std::uint64_t, VariableSets::Id> known_;
};

Places hopelessIn(const ControlGraph& graph) {
  Places hopeless = ~Places(graph.places.size());
  std::vector<std::uint32_t> open;
  const auto reach = [&](std::uint32_t place) {
    if (hopeless.test_set(place, false)) open.push_back(place);
  };
  for (std::uint32_t place = 0; place < graph.places.size(); ++place) {
    if (graph.hasGoal[place]) reach(place);
  }
  for (std::size_t next = 0; next < open.size();) {
    for (const ControlGraph::Edge& edge : graph.into[open[next++]]) reach(edge.from);
  }
  return hopeless;
}

}  // namespace

Relevance relevanceIn(const ControlGraph& graph, bool forGoalsOnly) {
  const auto size = static_cast<std::uint32_t>(graph.places.size());
  Relevance claim{graph.goalsRead, forGoalsOnly ? hopelessIn(graph) : Places(size), !forGoalsOnly};
  Needs needs(graph, claim.everyGuard);
  std::deque<std::uint32_t> open;
  for (std::uint32_t place = size; place-- > 0;) open.push_back(place);
  for (Places isOpen = ~Places(size); !open.empty(); open.pop_front()) {
    isOpen.reset(open.front());
    needs.ofEdgesInto(open.front(), claim.live[open.front()],
                      [&](std::uint32_t from, const Variables& needed) {
                        if (claim.hopeless[from] || needed.is_subset_of(claim.live[from])) return;
                        claim.live[from] |= needed;
                        if (!isOpen.test_set(from)) open.push_back(from);
                      });
  }
  return claim;
}

void confirm(const ControlGraph& graph, const Relevance& claim) {
  const auto require = [](bool condition, const std::string& otherwise) {
    if (!condition) throw std::logic_error("an unsound reduction: " + otherwise);
  };
  Needs needs(graph, claim.everyGuard);
  for (std::uint32_t to = 0; to < graph.places.size(); ++to) {
    require(graph.goalsRead[to].is_subset_of(claim.live[to]), "a goal reads what it resets");
    bool leadsOn = graph.hasGoal[to] && claim.hopeless[to];
    bool readsDead = false;
    needs.ofEdgesInto(to, claim.live[to], [&](std::uint32_t from, const Variables& needed) {
      leadsOn = leadsOn || (claim.hopeless[from] && !claim.hopeless[to]);
      readsDead = readsDead || (!claim.hopeless[from] && !needed.is_subset_of(claim.live[from]));
    });
    require(!leadsOn, "it ends a run that can reach a goal");
    require(!readsDead, "a step reads what it resets");
  }
}

ir::System forgetting(ir::System system, const ControlGraph& graph, const Relevance& claim) {
  ir::Expressions& expressions = system.expressions;
  const std::vector<ir::NodeId> nodes = system.variableNodes();
  PlaceTests tests(graph, system);
  std::vector<ir::NodeId> dead;
  for (std::size_t variable = 0; variable < nodes.size(); ++variable) {
    Places where(graph.places.size());
    for (std::size_t place = 0; place < where.size(); ++place)
      where[place] = !claim.live[place][variable];
    dead.push_back(tests.of(where));
  }
  for (const ControlGraph::Control& control : graph.controls) dead[control.variable] = ir::never;
  const ir::NodeId goesOn = tests.of(~claim.hopeless);

  for (ir::Action& action : system.actions) {
    action.guard = expressions.both(action.guard, goesOn);
    std::vector<ir::NodeId> after = nodes;
    ir::Substitution afterwards(expressions);
    for (const auto& [variable, value] : action.assignments) {
      after[variable] = value;
      afterwards.replace(nodes[variable], value);
    }
    action.assignments.clear();
    for (std::uint32_t i = 0; i < nodes.size(); ++i) {
      // One that was dead before has been reset already.
      if (after[i] == nodes[i] && afterwards(dead[i]) == dead[i]) continue;
      const ir::NodeId value =
          expressions.choice(afterwards(dead[i]), system.variables[i].initial, after[i]);
      if (value != nodes[i]) action.assignments.push_back({i, value});
    }
  }
  return system;
}

}  // namespace podproof::reduce
