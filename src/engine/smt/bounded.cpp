#include "engine/smt/bounded.hpp"

#include <algorithm>

#include "engine/smt/frame.hpp"
#include "engine/smt/watch.hpp"

namespace podproof::smt {
namespace {

using Kind = ir::Goal::Kind;

class Unrolling {
 public:
  Unrolling(const ir::System& system, const ir::Limits& limits)
      : system_(system), limits_(limits), solver_(context_, "QF_FD"), last_(context_, system) {
    solver_.set("ctrl_c", false);
  }

  void run(ir::Outcome& outcome) {
    const std::jthread watcher = watch(context_, limits_);
    for (std::size_t depth = 0; depth <= limits_.depth; ++depth) {
      if (limits_.progress) limits_.progress(depth, 0);
      // A step goal is looked for from the last state, so its last step may change nothing.
      if (depth > 0 && !look(Kind::step, depth, outcome)) return;
      if (depth > 0) last_ = last_.next(solver_, depth, taken_.emplace_back(context_));
      if (!look(Kind::state, depth, outcome)) return;
      outcome.depth = depth;
    }
    outcome.cutoff = ir::Cutoff::depth;
  }

 private:
  /// Returns whether the search goes on.
  bool look(Kind kind, std::size_t depth, ir::Outcome& outcome) {
    bool open = false;
    for (std::size_t i = 0; i < system_.goals.size(); ++i) {
      const ir::Goal& goal = system_.goals[i];
      ir::Outcome::Finding& finding = outcome.findings[i];
      if (goal.kind == kind && !finding.path) {
        outcome.cutoff = limits_.expired();
        if (outcome.cutoff != ir::Cutoff::none) return false;
        finding.path = pathTo(goal, "goal" + std::to_string(i) + "@" + std::to_string(depth));
        if (!finding.path) finding.clearTo = depth;
      }
      open = open || (goal.kind != Kind::stuck && !finding.path);
    }
    return open;
  }

  std::optional<ir::Path> pathTo(const ir::Goal& goal, const std::string& name) {
    z3::expr_vector ways(context_);
    for (const ir::NodeId way : goal.ways()) ways.push_back(last_.truth(way));
    z3::expr_vector reached(context_);
    reached.push_back(context_.bool_const(name.c_str()));
    solver_.add(reached[0] == z3::mk_or(ways));
    if (!isSatisfiable(solver_, reached)) {
      solver_.add(!reached[0]);
      return {};
    }

    const z3::model model = solver_.get_model();
    const auto firstTrue = [&](const z3::expr_vector& choices) {
      int index = 0;
      while (!model.eval(choices[index], true).is_true()) ++index;
      return static_cast<std::uint32_t>(index);
    };
    ir::Path path;
    for (const z3::expr_vector& taken : taken_) path.actions.push_back(firstTrue(taken));
    if (goal.kind == Kind::step) path.actions.push_back(firstTrue(ways));
    return path;
  }

  const ir::System& system_;
  const ir::Limits& limits_;
  z3::context context_;
  z3::solver solver_;
  Frame last_;
  std::vector<z3::expr_vector> taken_;
};

}  // namespace

ir::Outcome searchBounded(const ir::System& system, const ir::Limits& limits) {
  ir::Outcome outcome;
  outcome.findings.resize(system.goals.size());
  try {
    Unrolling(system, limits).run(outcome);
  } catch (const z3::exception&) {
    outcome.cutoff = causeOfFailure(limits);
  }
  return outcome;
}

}  // namespace podproof::smt
