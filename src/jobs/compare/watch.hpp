// The model as a watcher of the API sees it. The searches throw CutOff.
#pragma once

#include "jobs/compare/views.hpp"
#include "model/model.hpp"
#include "results/reductions.hpp"

namespace podproof::compare {

/// What some searches took.
struct Effort {
  std::size_t states = 0;
  reduce::Reductions reductions;
};

/// Every state, labelled with the whole view.
Machine watch(const model::Model& model, const reduce::Reductions& without,
              const ir::Limits& limits, Effort& effort);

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
