#include "engine/reduce/control_graph.hpp"

#include <unordered_map>

#include "engine/ir/limits.hpp"

namespace podproof::reduce {

using ir::NodeId;

VariableSets::Id VariableSets::idOf(const Variables& set) {
  const auto [entry, added] = ids_.try_emplace(set, static_cast<Id>(sets_.size()));
  if (added) sets_.push_back(&entry->first);
  return entry->second;
}

class ControlGraph::Builder {
 public:
  Builder(const ir::System& system, ControlGraph& graph)
      : system_(system),
        graph_(graph),
        nodes_(system.variableNodes()),
        controlOf_(nodes_.size()),
        partial_(system) {
    for (const Control& control : graph.controls) controlOf_[control.variable] = &control;
    for (std::size_t i = 0; i < system.actions.size(); ++i) {
      Subject subject{&system.actions[i]};
      for (const ir::Goal& goal : system.goals) {
        if (goal.kind == ir::Goal::Kind::step) subject.goals.push_back({goal.onAction[i]});
      }
      add(std::move(subject));
    }
    for (const ir::Goal& goal : system.goals) {
      if (goal.kind != ir::Goal::Kind::step) add({nullptr, {{goal.condition, goal.onAction}}});
    }
  }

  void explore() {
    Place initial = 0;
    for (const Control& control : graph_.controls)
      initial |= Place{system_.variables[control.variable].initial} << control.shift;
    indexOf(initial);
    for (std::uint32_t from = 0; from < graph_.places.size(); ++from) {
      ir::checkpoint();
      const Place place = graph_.places[from];
      Variables read(nodes_.size());
      bool hasGoal = false;
      for (Subject& subject : subjects_) {
        const Analysis& analysis = analysisOf(subject, place);
        hasGoal = hasGoal || analysis.hasGoal;
        if (analysis.hasGoal) read |= graph_.sets[analysis.goalsRead];
        for (std::uint32_t way = analysis.firstCase; way < analysis.endOfCases; ++way) {
          const Case& taken = graph_.cases[way];
          const std::uint32_t to = indexOf((place & ~taken.assigned) | taken.values);
          graph_.into[to].push_back({from, way});
        }
      }
      graph_.goalsRead.push_back(std::move(read));
      graph_.hasGoal.push_back(hasGoal);
    }
  }

 private:
  struct Watched {
    NodeId condition;
    std::vector<NodeId> values;
  };
  struct Analysis {
    bool hasGoal = false;
    VariableSets::Id goalsRead = 0;
    std::uint32_t firstCase = 0;
    std::uint32_t endOfCases = 0;
  };
  /// An action with its step goals, or another goal. It is analysed once for each value of the
  /// controls that it reads.
  struct Subject {
    const ir::Action* action;
    std::vector<Watched> goals;
    Place mask = 0;
    std::unordered_map<Place, Analysis> known;
  };

  void add(Subject subject) {
    std::vector<NodeId> roots;
    for (const auto& [condition, values] : subject.goals) {
      roots.push_back(condition);
      roots.insert(roots.end(), values.begin(), values.end());
    }
    if (subject.action != nullptr) {
      roots.push_back(subject.action->guard);
      for (const ir::Assignment& assignment : subject.action->assignments)
        roots.push_back(assignment.value);
    }
    for (const NodeId id : system_.expressions.cone(roots)) {
      const ir::Node& node = system_.expressions[id];
      if (node.op == ir::Op::variable && controlOf_[node.a] != nullptr)
        subject.mask |= controlOf_[node.a]->mask;
    }
    subjects_.push_back(std::move(subject));
  }

  std::uint32_t indexOf(Place place) {
    const auto [entry, added] = indices_.try_emplace(place, graph_.places.size());
    if (added) {
      graph_.places.push_back(place);
      graph_.into.emplace_back();
    }
    return entry->second;
  }

  const Analysis& analysisOf(Subject& subject, Place place) {
    const auto [entry, added] = subject.known.try_emplace(place & subject.mask);
    Analysis& analysis = entry->second;
    if (!added) return analysis;
    Partial::Facts facts;
    for (const Control& control : graph_.controls) {
      if ((control.mask & subject.mask) != 0)
        facts.emplace_back(nodes_[control.variable], control.in(place));
    }
    partial_.know(facts);
    Variables read(nodes_.size());
    for (const auto& [condition, values] : subject.goals) {
      if (!partial_.canHold(condition)) continue;
      analysis.hasGoal = true;
      read |= partial_.reads(condition);
      for (const NodeId value : values) read |= partial_.reads(value);
    }
    analysis.goalsRead = graph_.sets.idOf(read);
    analysis.firstCase = static_cast<std::uint32_t>(graph_.cases.size());
    if (subject.action != nullptr && partial_.canHold(subject.action->guard)) {
      read = partial_.reads(subject.action->guard);
      const bool sure = partial_.isDecided(subject.action->guard);
      facts.emplace_back(subject.action->guard, 1);
      split(*subject.action, facts, read);
      for (Case& way : std::span(graph_.cases).subspan(analysis.firstCase)) {
        way.action = static_cast<std::uint32_t>(subject.action - system_.actions.data());
        way.surelyEnabled = sure;
      }
    }
    analysis.endOfCases = static_cast<std::uint32_t>(graph_.cases.size());
    return analysis;
  }

  /// Tries each value of whatever leaves a control open. What is assigned under the same condition
  /// then follows suit, which is how a copy is known to be overwritten when its flag is set.
  void split(const ir::Action& action, Partial::Facts& facts, const Variables& decides) {
    partial_.know(facts);
    for (const auto& [variable, value] : action.assignments) {
      if (controlOf_[variable] == nullptr || partial_.isDecided(value)) continue;
      NodeId open = partial_.resolved(value);
      if (system_.expressions[open].op == ir::Op::choice)
        open = partial_.resolved(system_.expressions[open].a);
      const Variables wider = decides | partial_.reads(open);
      for (ir::ValueSet left = partial_.values(open); left != 0; left &= left - 1) {
        facts.emplace_back(open, std::countr_zero(left));
        split(action, facts, wider);
        facts.pop_back();
      }
      return;
    }
    Case& way = graph_.cases.emplace_back(Case{graph_.sets.idOf(decides)});
    for (const auto& [variable, value] : action.assignments) {
      if (const Control* control = controlOf_[variable]) {
        way.assigned |= control->mask;
        way.values |= static_cast<Place>(std::countr_zero(partial_.values(value)))
                      << control->shift;
      } else if (partial_.resolved(value) != nodes_[variable]) {
        way.flows.emplace_back(variable, graph_.sets.idOf(partial_.reads(value)));
      }
    }
  }

  const ir::System& system_;
  ControlGraph& graph_;
  std::vector<NodeId> nodes_;
  std::vector<const Control*> controlOf_;
  Partial partial_;
  std::vector<Subject> subjects_;
  std::unordered_map<Place, std::uint32_t> indices_;
};

ControlGraph::ControlGraph(const ir::System& system, const std::vector<std::uint32_t>& wanted) {
  unsigned used = 0;
  for (const std::uint32_t variable : wanted) {
    const unsigned width = std::bit_width(system.variables[variable].size - 1);
    if (used + width > std::numeric_limits<Place>::digits) break;
    controls.push_back({variable, used, ((Place{1} << width) - 1) << used});
    used += width;
  }
  Builder(system, *this).explore();
}

}  // namespace podproof::reduce
