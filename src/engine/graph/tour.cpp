#include "engine/graph/tour.hpp"

#include <algorithm>
#include <numeric>
#include <unordered_set>

namespace podproof::graph {

Tour::Tour(const Adjacency& edges)
    : edges_(edges),
      order_{0},
      parentEdge_(edges.vertices()),
      plan_(edges.targets.size()),
      untaken_(edges.starts),
      exits_(edges.vertices()) {
  std::iota(plan_.begin(), plan_.end(), 0);
  std::vector<bool> seen(edges.vertices());
  seen[0] = true;
  for (std::size_t next = 0; next < order_.size();) {
    const Vertex vertex = order_[next++];
    std::unordered_set<Vertex> successors{vertex};
    for (std::size_t edge = edges.starts[vertex]; edge < edges.starts[vertex + 1]; ++edge) {
      const Vertex target = edges.targets[edge];
      if (successors.insert(target).second) exits_[vertex].push_back(edge);
      if (seen[target]) continue;
      seen[target] = true;
      parentEdge_[target] = edge;
      order_.push_back(target);
    }
    // Loops come first, since they cost no way back.
    const auto own = std::span(plan_).subspan(edges.starts[vertex], edges.of(vertex).size());
    std::stable_partition(own.begin(), own.end(),
                          [&](std::size_t edge) { return edges.targets[edge] == vertex; });
  }
}

Vertex Tour::sourceOf(std::size_t edge) const {
  return static_cast<Vertex>(std::ranges::upper_bound(edges_.starts, edge) - edges_.starts.begin() -
                             1);
}

Tour::Walk Tour::shortestTo(std::size_t edge) const {
  Walk walk{edge};
  for (Vertex at = sourceOf(edge); at != 0; at = sourceOf(walk.back()))
    walk.push_back(parentEdge_[at]);
  std::ranges::reverse(walk);
  return walk;
}

std::vector<std::size_t> Tour::byDistance() const {
  std::vector<std::size_t> all;
  for (const Vertex vertex : order_) {
    for (std::size_t edge = edges_.starts[vertex]; edge < edges_.starts[vertex + 1]; ++edge)
      all.push_back(edge);
  }
  return all;
}

/// At most two edges: a longer way is no cheaper than starting again.
Tour::Walk Tour::toNearbyUntaken(Vertex from) const {
  for (const std::size_t first : exits_[from]) {
    if (hasUntaken(edges_.targets[first])) return {first};
  }
  for (const std::size_t first : exits_[from]) {
    for (const std::size_t second : exits_[edges_.targets[first]]) {
      if (hasUntaken(edges_.targets[second])) return {first, second};
    }
  }
  return {};
}

Tour::Walk Tour::next() {
  while (start_ < order_.size() && !hasUntaken(order_[start_])) ++start_;
  if (start_ == order_.size()) return {};
  Walk walk = shortestTo(plan_[untaken_[order_[start_]]++]);
  while (true) {
    const Vertex at = edges_.targets[walk.back()];
    const Walk more = hasUntaken(at) ? Walk{plan_[untaken_[at]++]} : toNearbyUntaken(at);
    if (more.empty()) return walk;
    walk.insert(walk.end(), more.begin(), more.end());
  }
}

}  // namespace podproof::graph
