#pragma once

#include <cstdint>
#include <span>
#include <vector>

namespace podproof::graph {

using Vertex = std::uint32_t;
constexpr Vertex noVertex = ~Vertex{0};

/// A directed graph in compressed rows. An edge's number is its place in `targets`.
struct Adjacency {
  /// One for each vertex, and the number of edges at the end.
  std::vector<std::size_t> starts{0};
  std::vector<Vertex> targets;

  std::size_t vertices() const { return starts.size() - 1; }
  std::span<const Vertex> of(Vertex vertex) const {
    return std::span(targets).subspan(starts[vertex], starts[vertex + 1] - starts[vertex]);
  }
};

/// The number of each vertex's strongly connected component. Edges to `noVertex` do not count.
std::vector<Vertex> strongComponents(const Adjacency& edges);

/// Row g lists the indices i, in order, with `groups[i] == g`.
Adjacency groupBy(const std::vector<Vertex>& groups);

}  // namespace podproof::graph
