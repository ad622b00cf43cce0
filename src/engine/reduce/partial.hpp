#pragma once

#include <bit>
#include <boost/dynamic_bitset.hpp>

#include "engine/ir/system.hpp"

namespace podproof::reduce {

/// A set of variables, by their indices.
using Variables = boost::dynamic_bitset<>;

/// Evaluates expressions where only some nodes' values are known.
class Partial {
 public:
  using Facts = std::vector<std::pair<ir::NodeId, ir::Value>>;

  explicit Partial(const ir::System& system);

  /// Forgets all else.
  void know(const Facts& facts);
  /// The values that the node can have.
  ir::ValueSet values(ir::NodeId id);
  bool isDecided(ir::NodeId id) { return std::has_single_bit(values(id)); }
  bool canHold(ir::NodeId id) { return values(id) != 1; }
  /// States that fit the facts, and agree on these variables, give the node the same value.
  const Variables& reads(ir::NodeId id);
  /// The node behind all choices that are decided.
  ir::NodeId resolved(ir::NodeId id);

 private:
  struct Entry {
    std::uint32_t round = 0;
    /// A place in `sets_`; 0 until it is asked for.
    std::uint32_t reads = 0;
    ir::ValueSet values = 0;
  };

  void learn(ir::NodeId id, ir::Value value);
  ir::ValueSet compute(const ir::Node& node);
  std::uint32_t setOf(ir::NodeId id);

  const ir::Expressions& graph_;
  std::vector<Entry> entries_;
  std::uint32_t round_ = 0;
  /// The first is empty. Those from `used_` on are kept for their memory.
  std::vector<Variables> sets_;
  std::uint32_t used_ = 1;
};

}  // namespace podproof::reduce
