// The sequences of labels that a graph can show. A step between equal labels shows nothing.
#pragma once

#include <functional>

#include "engine/graph/components.hpp"
#include "engine/ir/limits.hpp"
#include "engine/ir/system.hpp"

namespace podproof::compare {

using Label = ir::Valuation;
/// No two neighbours are equal.
using Sequence = std::vector<Label>;
using Projection = std::function<Label(const Label&)>;

struct Machine {
  /// Distinct and sorted.
  std::vector<Label> labels;
  /// For each vertex, a place in `labels`.
  std::vector<std::uint32_t> labelOf;
  graph::Adjacency edges;
  graph::Vertex initial = 0;

  const Label& label(graph::Vertex vertex) const { return labels[labelOf[vertex]]; }
};

using ir::CutOff;

/// Throws CutOff if the time is up, or `bytes` are too many.
void stopAtLimits(const ir::Limits& limits, std::size_t bytes);

Machine relabelled(Machine machine, const Projection& project);
Sequence projected(const Sequence& sequence, const Projection& project);

/// Shows the same sequences with fewer vertices.
Machine shrunk(const Machine& machine, const ir::Limits& limits);

/// The subset construction, closed over hidden steps. The result shows the same sequences, and the
/// edges of each of its vertices lead to distinct labels, in their order.
Machine determinized(const Machine& machine, const ir::Limits& limits);

// These take determinized machines.

bool shows(const Machine& machine, const Sequence& sequence);
/// Sequences that both can show up to the last label, which only `one` can add: one for each way
/// in which the two can part, shortest first. Empty only if `other` shows all that `one` does.
std::vector<Sequence> onlyIn(const Machine& one, const Machine& other, const ir::Limits& limits);

}  // namespace podproof::compare
