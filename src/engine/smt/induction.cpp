#include "engine/smt/induction.hpp"

#include <algorithm>
#include <stdexcept>

#include "engine/ir/evaluate.hpp"
#include "engine/ir/substitution.hpp"
#include "engine/smt/frame.hpp"
#include "engine/smt/watch.hpp"

namespace podproof::smt {
namespace {

using ir::NodeId;

/// A claim that an action may break, and the states from which it does.
struct Risk {
  std::size_t claim;
  NodeId breaks;
};

/// Every question is about one state: what follows an action is substituted into the claims.
std::vector<Risk> risksOf(ir::System& system, const ir::Action& action,
                          const std::vector<NodeId>& claims) {
  const std::vector<NodeId> variables = system.variableNodes();
  ir::Substitution after(system.expressions);
  ir::Substitution enabled(system.expressions);
  enabled.assume(action.guard);
  for (const auto& [variable, value] : action.assignments)
    after.replace(variables[variable], value);
  std::vector<Risk> risks;
  for (std::size_t i = 0; i < claims.size() && action.guard != ir::never; ++i) {
    if (after(claims[i]) == claims[i]) continue;
    const NodeId holds = enabled(after(claims[i]));
    if (holds != ir::always && holds != enabled(claims[i]))
      risks.push_back({i, system.expressions.negation(holds)});
  }
  return risks;
}

class Houdini {
 public:
  Houdini(const ir::System& system, const std::vector<NodeId>& claims,
          const std::vector<std::vector<Risk>>& risks, const ir::Limits& limits)
      : refuted(claims.size()),
        system_(system),
        claims_(claims),
        risks_(risks),
        limits_(limits),
        ranges_(context_),
        frame_(context_, system, ranges_) {}

  void findInvariant() {
    refuteIn({{}, system_.initial(), system_.initial()});
    const std::size_t actions = system_.actions.size();
    for (std::uint32_t action = 0, kept = 0; kept < actions; action = (action + 1) % actions) {
      kept = keepsClaims(action) ? kept + 1 : 0;
    }
  }

  std::optional<Refutation> refute(const ir::Goal& goal) {
    z3::solver solver = solverFor(ir::always);
    z3::expr_vector ways(context_);
    for (const NodeId way : goal.onAction) ways.push_back(frame_.truth(way));
    solver.add(z3::mk_or(ways));
    if (!isSatisfiable(solver, z3::expr_vector(context_))) return {};
    const ir::Valuation state = frame_.valuesIn(solver.get_model());
    return stepFrom(state, ir::finalAction(system_, goal, state));
  }

  z3::context& context() { return context_; }

  std::vector<std::optional<Refutation>> refuted;

 private:
  z3::solver solverFor(NodeId guard) {
    if (limits_.expired() != ir::Cutoff::none) throw z3::exception("cut off");
    z3::solver solver(context_, "QF_FD");
    solver.set("ctrl_c", false);
    solver.add(ranges_);
    solver.add(frame_.truth(guard));
    for (std::size_t i = 0; i < claims_.size(); ++i) {
      if (!refuted[i]) solver.add(frame_.truth(claims_[i]));
    }
    return solver;
  }

  /// Refuted claims stay assumed until the next call. That only hides refutations until then.
  bool keepsClaims(std::uint32_t action) {
    std::vector<Risk> open = risks_[action];
    std::erase_if(open, [&](const Risk& risk) { return refuted[risk.claim].has_value(); });
    if (open.empty()) return true;
    z3::solver solver = solverFor(system_.actions[action].guard);
    z3::expr_vector chosen(context_);
    for (const auto& [claim, breaks] : open) {
      chosen.push_back(
          context_.constant(context_.int_symbol(static_cast<int>(claim)), context_.bool_sort()));
      solver.add(z3::implies(chosen.back(), frame_.truth(breaks)));
    }
    solver.add(z3::mk_or(chosen));
    bool keeps = true;
    for (; isSatisfiable(solver, z3::expr_vector(context_)); keeps = false) {
      if (!refuteIn(stepFrom(frame_.valuesIn(solver.get_model()), action)))
        throw std::logic_error("induct: the evaluator does not confirm a refutation");
      for (std::size_t i = 0; i < open.size(); ++i) {
        if (refuted[open[i].claim]) solver.add(!chosen[static_cast<int>(i)]);
      }
    }
    return keeps;
  }

  Refutation stepFrom(const ir::Valuation& state, std::uint32_t action) {
    return {action, state,
            ir::Evaluation(system_.expressions, state).after(system_.actions[action]).value(),
            ++found_};
  }

  bool refuteIn(const Refutation& refutation) {
    ir::Evaluation value(system_.expressions, refutation.after);
    bool any = false;
    for (std::size_t i = 0; i < claims_.size(); ++i) {
      if (refuted[i] || value(claims_[i]) != 0) continue;
      refuted[i] = refutation;
      any = true;
    }
    return any;
  }

  const ir::System& system_;
  const std::vector<NodeId>& claims_;
  const std::vector<std::vector<Risk>>& risks_;
  const ir::Limits& limits_;
  z3::context context_;
  z3::expr_vector ranges_;
  Frame frame_;
  std::size_t found_ = 0;
};

}  // namespace

Induction induct(const ir::System& original, const std::vector<ir::Lemma>& lemmas,
                 const ir::Limits& limits) {
  ir::System system = original;
  std::vector<NodeId> claims;
  claims.reserve(lemmas.size() + system.goals.size());
  for (const ir::Lemma& lemma : lemmas) claims.push_back(lemma.holds);
  for (const ir::Goal& goal : system.goals)
    claims.push_back(system.expressions.negation(goal.condition));
  std::vector<std::vector<Risk>> risks;
  risks.reserve(system.actions.size());
  for (const ir::Action& action : original.actions)
    risks.push_back(risksOf(system, action, claims));

  Houdini houdini(system, claims, risks, limits);
  Induction result;
  try {
    const std::jthread watcher = watch(houdini.context(), limits);
    houdini.findInvariant();
    for (std::size_t i = 0; i < system.goals.size(); ++i) {
      const bool isStep = system.goals[i].kind == ir::Goal::Kind::step;
      result.goals.push_back(isStep ? houdini.refute(system.goals[i])
                                    : houdini.refuted[lemmas.size() + i]);
    }
  } catch (const z3::exception&) {
    result.cutoff = causeOfFailure(limits);
  }
  result.lemmas = std::move(houdini.refuted);
  result.lemmas.resize(lemmas.size());
  result.goals.resize(system.goals.size());
  return result;
}

}  // namespace podproof::smt
