// State diagrams, each of one aspect of the API object.
#pragma once

#include "jobs/check/check.hpp"
#include "results/diagram.hpp"

namespace podproof::spec {

struct Aspect {
  std::string_view name;
  std::string_view title;
  /// By the value of `of`. A pod starts in the first.
  std::vector<std::string> states;
  ir::Count (*of)(const model::Api&);
  /// Properties of a step that are about this aspect. An edge that can break one is marked.
  std::vector<std::string_view> properties;
  /// A pod's removal is no change of it.
  bool endsWithPod = false;
};

const std::vector<Aspect>& aspectTable();

/// Each of the jobs' faults is tried alone, and an edge that needs one is labelled with them. Empty
/// if a limit was hit.
std::optional<graph::Diagram> diagramOf(const Aspect& aspect, const std::vector<check::Job>& jobs,
                                        const ir::Limits& limits);

}  // namespace podproof::spec
