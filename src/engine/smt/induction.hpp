#pragma once

#include "engine/ir/limits.hpp"
#include "engine/ir/system.hpp"

namespace podproof::smt {

/// Why a claim is not inductive. The first state need not be reachable.
struct Refutation {
  /// Empty if the claim is false in the initial state.
  std::optional<std::uint32_t> action;
  ir::Valuation before;
  ir::Valuation after;
  /// Refutations are numbered as they are found. An early one can be the cause of later ones.
  std::size_t order = 0;
};

/// Unless there is a cutoff, whatever has no refutation is proved.
struct Induction {
  std::vector<std::optional<Refutation>> lemmas;
  /// A goal is proved to be unreachable.
  std::vector<std::optional<Refutation>> goals;
  ir::Cutoff cutoff = ir::Cutoff::none;
};

/// Finds the largest subset of the lemmas, and of the negated state goals, that is inductive as a
/// whole (Houdini), and then the step goals that it rules out. The system has no `stuck` goal.
Induction induct(const ir::System& system, const std::vector<ir::Lemma>& lemmas,
                 const ir::Limits& limits);

}  // namespace podproof::smt
