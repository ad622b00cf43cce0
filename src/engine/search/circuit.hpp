#pragma once

#include <array>
#include <optional>

#include "engine/search/layout.hpp"

namespace podproof::search {

/// A system's expressions, bit by bit. Variable n of the circuit is bit n of a packed state.
class Circuit {
 public:
  /// Lowest first.
  using Bits = std::array<ir::NodeId, 6>;

  Circuit(const ir::System& system, const Layout& layout);

  /// From here on, results need to be right only where `condition` holds.
  void assume(ir::NodeId condition);

  Bits bitsOf(ir::NodeId id);
  ir::NodeId truthOf(ir::NodeId id) { return bitsOf(id)[0]; }
  ir::NodeId inputBit(std::uint32_t number) { return gates_.variable(number, 0b11); }
  const ir::Expressions& gates() const { return gates_; }

 private:
  Bits translate(ir::NodeId id);
  void learn(ir::NodeId id, bool truth);
  ir::NodeId equal(const ir::Node& node);
  ir::NodeId less(const Bits& a, const Bits& b);
  Bits choose(ir::NodeId condition, const Bits& then, const Bits& otherwise);

  const ir::Expressions& source_;
  const Layout& layout_;
  ir::Expressions gates_;
  std::vector<std::optional<Bits>> known_;
};

}  // namespace podproof::search
