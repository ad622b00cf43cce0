// A system for other checkers. Each format has the same states and steps, and an assertion that
// fails where a goal is reached. `remarks` become the opening comment.
#pragma once

#include "engine/ir/system.hpp"

namespace podproof::exporting {

using Remarks = std::vector<std::string>;

std::string toPromela(const ir::System& system, const Remarks& remarks);
/// Leaves out `stuck` goals: Murphi has no fairness.
std::string toMurphi(const ir::System& system, const Remarks& remarks);
/// A query for each state or step goal, satisfiable if a run of up to `depth` steps reaches it.
std::string toSmtLib(const ir::System& system, const Remarks& remarks, std::size_t depth);
/// Queries that are all unsatisfiable if `lemmas` together are an inductive invariant, and it rules
/// out every goal.
std::string toCertificate(const ir::System& system, const Remarks& remarks,
                          const std::vector<ir::Lemma>& lemmas);

}  // namespace podproof::exporting
