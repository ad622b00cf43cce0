// Gives a user's rule a formula. A model has few distinct changes of what a rule reads. Each is
// judged on whole Pods, and the formula lists those that break it.
#pragma once

#include "results/belief.hpp"
#include "results/check.hpp"

namespace podproof::check {

struct Tabulated {
  /// Null if no change breaks the rule.
  std::shared_ptr<const Belief> belief;
  std::size_t states = 0;
  /// If not `none`, changes can be missing.
  ir::Cutoff cutoff = ir::Cutoff::none;
  reduce::Reductions used;
};

/// For every change that the model can make; or for the nearest, if one of those breaks it.
Tabulated tabulate(const Belief& belief, const model::Model& model,
                   const reduce::Reductions& without, const ir::Limits& limits);

/// Only for the changes of one run, and for any states that are given as constants.
std::shared_ptr<const Belief> tabulateRun(const Belief& belief, const model::Model& model,
                                          const ir::Path& path);

}  // namespace podproof::check
