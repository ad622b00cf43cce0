#pragma once

#include <unordered_map>

#include "engine/ir/expressions.hpp"

namespace podproof::ir {

/// Rewrites expressions within their graph, with some nodes replaced by others.
class Substitution {
 public:
  explicit Substitution(Expressions& expressions) : expressions_(expressions) {}

  void replace(NodeId old, NodeId replacement);
  /// Results need to be right only where `condition` has this truth.
  void assume(NodeId condition, bool truth = true);

  NodeId operator()(NodeId id);

 private:
  Expressions& expressions_;
  std::unordered_map<NodeId, NodeId> images_;
};

}  // namespace podproof::ir
