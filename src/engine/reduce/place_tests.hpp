#pragma once

#include <map>

#include "engine/reduce/control_graph.hpp"

namespace podproof::reduce {

/// A set of a graph's places, by their indices.
using Places = boost::dynamic_bitset<>;

/// Makes small expressions over the controls that tell sets of places apart.
class PlaceTests {
 public:
  PlaceTests(const ControlGraph& graph, ir::System& system);

  /// True at `wanted`, and false at the graph's other places.
  ir::NodeId of(const Places& wanted);

 private:
  ir::NodeId tree(const Places& among, const Places& wanted);

  ir::Expressions& expressions_;
  /// That a control has a value, and where it has.
  std::vector<std::pair<ir::NodeId, Places>> tests_;
  std::map<Places, ir::NodeId> known_;
};

}  // namespace podproof::reduce
