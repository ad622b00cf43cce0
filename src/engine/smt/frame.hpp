#pragma once

#include <z3++.h>

#include <optional>

#include "engine/ir/system.hpp"

namespace podproof::smt {

/// The system's expressions in one state, as Z3 terms. A value that is only ever 0 or 1 is a
/// Boolean, and any other is a bit vector that is just wide enough.
class Frame {
 public:
  /// The initial state.
  Frame(z3::context& context, const ir::System& system);

  /// Any state at all. `ranges` receives what keeps each variable to its values.
  Frame(z3::context& context, const ir::System& system, z3::expr_vector& ranges);

  ir::Valuation valuesIn(const z3::model& model) const;

  /// The state after one step, with its constraints added to `solver`. `taken` receives a Boolean
  /// for each action, of which exactly one is true.
  Frame next(z3::solver& solver, std::size_t index, z3::expr_vector& taken);

  z3::expr truth(ir::NodeId id) { return resized(term(id), 1); }

 private:
  z3::expr term(ir::NodeId id);
  z3::expr translate(const ir::Node& node, unsigned width);
  z3::expr constant(unsigned value, unsigned width) const;
  z3::expr resized(const z3::expr& value, unsigned width) const;

  z3::context* context_;
  const ir::System* system_;
  std::vector<z3::expr> variables_;
  std::vector<std::optional<z3::expr>> terms_;
};

}  // namespace podproof::smt
