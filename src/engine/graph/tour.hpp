#pragma once

#include "engine/graph/components.hpp"

namespace podproof::graph {

/// Walks from vertex 0 that between them take every edge that can be reached.
class Tour {
 public:
  using Walk = std::vector<std::size_t>;

  explicit Tour(const Adjacency& edges);

  /// Empty once every edge has been taken.
  Walk next();
  /// A shortest walk that ends with `edge`.
  Walk shortestTo(std::size_t edge) const;
  /// The edges that can be reached, those with the shortest walks first.
  std::vector<std::size_t> byDistance() const;

 private:
  bool hasUntaken(Vertex vertex) const { return untaken_[vertex] < edges_.starts[vertex + 1]; }
  Vertex sourceOf(std::size_t edge) const;
  Walk toNearbyUntaken(Vertex from) const;

  const Adjacency& edges_;
  /// Breadth first.
  std::vector<Vertex> order_;
  std::vector<std::size_t> parentEdge_;
  /// Each vertex's edges in the order to take them, and how far that has got.
  std::vector<std::size_t> plan_;
  std::vector<std::size_t> untaken_;
  /// One edge to each distinct successor.
  std::vector<std::vector<std::size_t>> exits_;
  std::size_t start_ = 0;
};

}  // namespace podproof::graph
