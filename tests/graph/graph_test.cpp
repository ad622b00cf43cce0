#include <doctest/doctest.h>

#include <algorithm>
#include <random>
#include <set>

#include "engine/graph/tour.hpp"

using namespace podproof::graph;

namespace {

Adjacency randomGraph(unsigned seed) {
  std::mt19937 random(seed);
  Adjacency edges;
  const unsigned size = 1 + seed % 30;
  for (unsigned vertex = 0; vertex < size; ++vertex) {
    for (unsigned count = random() % 4; count > 0; --count)
      edges.targets.push_back(random() % size);
    edges.starts.push_back(edges.targets.size());
  }
  return edges;
}

constexpr std::size_t far = 1000;

std::vector<std::size_t> distances(const Adjacency& edges, Vertex from) {
  std::vector<std::size_t> steps(edges.vertices(), far);
  steps[from] = 0;
  for (std::size_t round = 0; round < steps.size(); ++round) {
    for (Vertex at = 0; at < steps.size(); ++at) {
      for (const Vertex next : edges.of(at)) steps[next] = std::min(steps[next], steps[at] + 1);
    }
  }
  return steps;
}

}  // namespace

TEST_CASE("a tour's walks start at 0, are connected, and take every edge that can be reached") {
  for (unsigned seed = 0; seed < 200; ++seed) {
    CAPTURE(seed);
    const Adjacency edges = randomGraph(seed);
    Tour tour(edges);
    std::set<std::size_t> taken;
    for (Tour::Walk walk = tour.next(); !walk.empty(); walk = tour.next()) {
      Vertex at = 0;
      for (const std::size_t edge : walk) {
        REQUIRE((edges.starts[at] <= edge && edge < edges.starts[at + 1]));
        taken.insert(edge);
        at = edges.targets[edge];
      }
    }
    const std::vector<std::size_t> steps = distances(edges, 0);
    for (Vertex at = 0; at < edges.vertices(); ++at) {
      for (std::size_t edge = edges.starts[at]; edge < edges.starts[at + 1]; ++edge) {
        CHECK(taken.contains(edge) == (steps[at] < far));
        if (steps[at] < far) CHECK(tour.shortestTo(edge).size() == steps[at] + 1);
      }
    }
  }
}

TEST_CASE("two vertices share a component exactly if each reaches the other") {
  for (unsigned seed = 0; seed < 60; ++seed) {
    const Adjacency edges = randomGraph(seed);
    const std::vector<Vertex> component = strongComponents(edges);
    std::vector<std::vector<std::size_t>> steps(edges.vertices());
    for (Vertex a = 0; a < edges.vertices(); ++a) {
      steps[a] = distances(edges, a);
      for (Vertex b = 0; b < a; ++b)
        CHECK((component[a] == component[b]) == (steps[a][b] < far && steps[b][a] < far));
    }
  }
}
