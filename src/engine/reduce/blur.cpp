#include "engine/reduce/blur.hpp"

#include <algorithm>
#include <set>
#include <unordered_map>
#include <utility>

#include "engine/ir/substitution.hpp"

namespace podproof::reduce {
namespace {

using ir::NodeId;
using ir::Op;
using Roots = std::vector<NodeId>;

/// Deeper questions stay as they are, so that an action has at most 2 to this many ways.
constexpr int mostQuestions = 6;

class Blurrer {
 public:
  Blurrer(ir::Expressions& graph, const Questions& questions)
      : graph_(graph), questions_(questions) {}

  /// What `roots` become under each set of answers. Only the first `asking` are searched for
  /// questions.
  std::set<Roots> waysOf(const Roots& roots, std::size_t asking, int depth = 0) {
    std::vector<ir::Substitution> answers;
    if (depth < mostQuestions) answers = answersToNext(std::span(roots).first(asking));
    if (answers.empty()) return {roots};
    std::set<Roots> ways;
    for (ir::Substitution& answered : answers) {
      Roots rest;
      for (const NodeId root : roots) rest.push_back(answered(root));
      ways.merge(waysOf(rest, asking, depth + 1));
    }
    return ways;
  }

 private:
  /// Comparisons in one conjunction count as one question: either all hold, or it is false.
  std::vector<ir::Substitution> answersToNext(std::span<const NodeId> roots) {
    std::vector<ir::Substitution> answers;
    std::set<NodeId> carriers;
    std::unordered_map<NodeId, Roots> comparisonsIn;
    NodeId widest = ir::never;
    for (const NodeId id : graph_.cone(roots)) {
      const auto [op, a, b, c] = graph_[id];
      if (op == Op::variable && questions_.guessed[a]) {
        for (ir::ValueSet left = graph_.possible(id); left != 0; left &= left - 1)
          answers.emplace_back(graph_).replace(id, std::countr_zero(left));
        return answers;
      }
      if (op == Op::variable ? questions_.compared[a]
                             : op != Op::equal && (carriers.contains(b) ||
                                                   carriers.contains(op == Op::choice ? c : a)))
        carriers.insert(id);
      Roots found;
      if (op == Op::equal && !ir::isConstant(a) && (carriers.contains(a) || carriers.contains(b)))
        found = {id};
      if (op == Op::both) {
        const Roots& left = comparisonsIn[a];
        std::ranges::set_union(left, comparisonsIn[b], std::back_inserter(found));
      }
      if (found.size() > comparisonsIn[widest].size()) widest = id;
      comparisonsIn[id] = std::move(found);
    }
    if (widest == ir::never) return answers;
    answers.emplace_back(graph_).replace(widest, ir::never);
    ir::Substitution& allHold = answers.emplace_back(graph_);
    for (const NodeId comparison : comparisonsIn[widest]) allHold.replace(comparison, ir::always);
    return answers;
  }

  ir::Expressions& graph_;
  const Questions& questions_;
};

}  // namespace

ir::System blurring(ir::System system, const std::vector<Questions>& questions) {
  ir::Expressions& graph = system.expressions;
  const std::vector<ir::Action> actions = std::exchange(system.actions, {});
  std::vector<ir::Goal*> stepGoals;
  std::vector<Roots> onAction;
  for (ir::Goal& goal : system.goals) {
    if (goal.kind != ir::Goal::Kind::step) continue;
    stepGoals.push_back(&goal);
    onAction.push_back(std::exchange(goal.onAction, {}));
  }
  for (std::size_t i = 0; i < actions.size(); ++i) {
    Roots roots{actions[i].guard};
    for (const ir::Assignment& assignment : actions[i].assignments)
      roots.push_back(assignment.value);
    const std::size_t own = roots.size();
    for (const Roots& conditions : onAction) roots.push_back(conditions[i]);

    Blurrer blurrer(graph, questions[i]);
    const bool asks = questions[i].compared.any() || questions[i].guessed.any();
    const std::size_t first = system.actions.size();
    for (const Roots& way : blurrer.waysOf(roots, asks ? own : 0)) {
      ir::Action& action = system.actions.emplace_back(actions[i]);
      action.joined = action.joined || system.actions.size() > first + 1;
      action.guard = way[0];
      for (std::size_t k = 1; k < own; ++k) action.assignments[k - 1].value = way[k];
      // A goal's own questions are answered so as to reach it, if any answers do.
      for (std::size_t k = 0; k < stepGoals.size(); ++k) {
        NodeId reached = ir::never;
        for (const Roots& answered : blurrer.waysOf({way[own + k]}, asks ? 1 : 0))
          reached = graph.either(reached, answered[0]);
        stepGoals[k]->onAction.push_back(graph.both(action.guard, reached));
      }
    }
  }
  return system;
}

std::vector<std::uint32_t> origins(const ir::System& system) {
  std::vector<std::uint32_t> indices;
  std::uint32_t next = 0;
  for (const ir::Action& action : system.actions)
    indices.push_back(action.joined ? next - 1 : next++);
  return indices;
}

}  // namespace podproof::reduce
