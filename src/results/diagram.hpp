#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace podproof::graph {

/// States and the transitions between them, for drawing.
struct Diagram {
  enum class Mark : std::uint8_t { none, unexpected, forbidden };

  struct Edge {
    std::string from;
    std::string to;
    /// One line each.
    std::vector<std::string> label;
    Mark mark = Mark::none;
  };

  std::vector<std::string> title;
  std::string initial;
  std::vector<Edge> edges;
};

}  // namespace podproof::graph
