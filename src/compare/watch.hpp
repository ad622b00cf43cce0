// The model as a watcher of the API sees it. The searches throw CutOff.
#pragma once

#include "compare/views.hpp"
#include "model/model.hpp"

namespace podproof::compare {

/// `reduce` without the reductions that are known to lose sequences of whole statuses.
model::Reductions keepingSequences(model::Reductions reduce);

/// Every state, labelled with the whole view. Adds their number to `states`.
Machine watch(const model::Model& model, const ir::Limits& limits, std::size_t& states);

/// Shortest runs that show a sequence. All are empty if the model cannot show it.
struct Runs {
  std::optional<ir::Path> any;
  std::optional<ir::Path> withoutFaults;
  /// Those with one kind of fault only.
  std::map<model::Fault, ir::Path> withOnly;
};

/// Searches only the runs that keep to `sequence`. Unless `byFault`, it stops at `any`.
Runs runsShowing(const model::Model& model, const View& view, const Sequence& sequence,
                 bool byFault, const ir::Limits& limits);

}  // namespace podproof::compare
