// Which searches and proofs settle a model's properties, and in which order.
#pragma once

#include "engine/ir/outcome.hpp"
#include "engine/search/observe.hpp"
#include "jobs/check/passes.hpp"

namespace podproof::check {

struct Decisions {
  /// Of the model with no reduction, whatever established it.
  ir::Outcome outcome;

  struct Method {
    reduce::Reductions used;
    /// False if the path comes from a search that can have missed a shorter one.
    bool shortest = true;
  };
  /// One for each property.
  std::vector<Method> methods;
};

/// Small searches come first, since most violations are shallow and most models small. Each is cut
/// at a number of states, so the answer does not depend on the machine unless a limit is hit.
/// Those of `inPassing` get only the first searches.
Decisions decide(const model::Model& model, const std::vector<const model::Property*>& properties,
                 const reduce::Reductions& without, const ir::Limits& limits,
                 const std::set<const model::Property*>& inPassing = {});

/// Every observation that the `observed` goals of `system` make in the model with no reduction.
/// Adds the reductions that it used to `used`.
search::Observed observe(const model::Model& model, const ir::System& system,
                         const reduce::Reductions& without, const ir::Limits& limits,
                         reduce::Reductions& used);

}  // namespace podproof::check
