#include "engine/graph/components.hpp"

#include <algorithm>
#include <boost/graph/compressed_sparse_row_graph.hpp>
#include <boost/graph/strong_components.hpp>
#include <boost/iterator/iterator_facade.hpp>
#include <numeric>

namespace podproof::graph {
namespace {

using Edge = std::pair<Vertex, Vertex>;

/// Reads the edges in order, so that they need not be copied as pairs first.
class EdgeIterator
    : public boost::iterator_facade<EdgeIterator, const Edge, boost::single_pass_traversal_tag> {
 public:
  EdgeIterator(const Adjacency& edges, std::size_t edge) : edges_(&edges), edge_(edge) { settle(); }

  const Edge& dereference() const { return current_; }
  bool equal(const EdgeIterator& other) const { return edge_ == other.edge_; }
  void increment() {
    ++edge_;
    settle();
  }

 private:
  void settle() {
    const std::vector<Vertex>& targets = edges_->targets;
    while (edge_ < targets.size() && targets[edge_] == noVertex) ++edge_;
    if (edge_ == targets.size()) return;
    while (edges_->starts[current_.first + 1] <= edge_) ++current_.first;
    current_.second = targets[edge_];
  }

  const Adjacency* edges_;
  std::size_t edge_;
  Edge current_;
};

}  // namespace

std::vector<Vertex> strongComponents(const Adjacency& edges) {
  using Graph =
      boost::compressed_sparse_row_graph<boost::directedS, boost::no_property, boost::no_property,
                                         boost::no_property, Vertex, std::size_t>;
  std::vector<Vertex> component(edges.vertices());
  if (component.empty()) return component;
  const Graph graph(boost::edges_are_sorted, EdgeIterator(edges, 0),
                    EdgeIterator(edges, edges.targets.size()),
                    static_cast<Vertex>(edges.vertices()), edges.targets.size());
  boost::strong_components(
      graph, boost::make_iterator_property_map(component.begin(), get(boost::vertex_index, graph)));
  return component;
}

Adjacency groupBy(const std::vector<Vertex>& groups) {
  Adjacency rows;
  if (groups.empty()) return rows;
  rows.starts.assign(std::size_t{std::ranges::max(groups)} + 2, 0);
  for (const Vertex group : groups) ++rows.starts[group];
  std::partial_sum(rows.starts.begin(), rows.starts.end(), rows.starts.begin());
  rows.targets.resize(groups.size());
  for (auto index = static_cast<Vertex>(groups.size()); index-- > 0;) {
    rows.targets[--rows.starts[groups[index]]] = index;
  }
  return rows;
}

}  // namespace podproof::graph
