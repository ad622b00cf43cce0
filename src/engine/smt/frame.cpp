#include "engine/smt/frame.hpp"

#include <bit>

namespace podproof::smt {
namespace {

unsigned widthOf(unsigned largest) { return std::max<unsigned>(1, std::bit_width(largest)); }
unsigned widthOf(const z3::expr& value) { return value.is_bool() ? 1 : value.get_sort().bv_size(); }

}  // namespace

Frame::Frame(z3::context& context, const ir::System& system)
    : context_(&context), system_(&system), terms_(system.expressions.size()) {
  for (const ir::Variable& variable : system.variables) {
    variables_.push_back(constant(variable.initial, widthOf(variable.size - 1)));
  }
}

Frame::Frame(z3::context& context, const ir::System& system, z3::expr_vector& ranges)
    : Frame(context, system) {
  const std::vector<ir::NodeId> nodes = system.variableNodes();
  for (std::size_t i = 0; i < nodes.size(); ++i) {
    const unsigned width = widthOf(variables_[i]);
    variables_[i] =
        context.constant(("variable" + std::to_string(i)).c_str(), variables_[i].get_sort());
    for (unsigned value = 0; value < 1U << width; ++value) {
      if ((system.expressions.possible(nodes[i]) >> value & 1U) == 0)
        ranges.push_back(variables_[i] != constant(value, width));
    }
  }
}

ir::Valuation Frame::valuesIn(const z3::model& model) const {
  ir::Valuation values;
  for (const z3::expr& variable : variables_) {
    const z3::expr value = model.eval(variable, true);
    values.push_back(
        static_cast<ir::Value>(value.is_bool() ? value.is_true() : value.get_numeral_uint()));
  }
  return values;
}

z3::expr Frame::constant(unsigned value, unsigned width) const {
  return width == 1 ? context_->bool_val(value != 0) : context_->bv_val(value, width);
}

z3::expr Frame::resized(const z3::expr& value, unsigned width) const {
  const unsigned old = widthOf(value);
  if (old == width) return value;
  if (old == 1) return z3::ite(value, constant(1, width), constant(0, width));
  if (width == 1) return value != constant(0, old);
  return old < width ? z3::zext(value, width - old) : value.extract(width - 1, 0);
}

z3::expr Frame::term(ir::NodeId id) {
  if (const std::optional<z3::expr>& known = terms_[id]) return *known;
  const auto largest = static_cast<unsigned>(std::bit_width(system_->expressions.possible(id))) - 1;
  return terms_[id].emplace(translate(system_->expressions[id], widthOf(largest)));
}

z3::expr Frame::translate(const ir::Node& node, unsigned width) {
  switch (node.op) {
    case ir::Op::constant: return constant(node.a, width);
    case ir::Op::variable: return resized(variables_[node.a], width);
    case ir::Op::negation: return !truth(node.a);
    case ir::Op::both: return truth(node.a) && truth(node.b);
    case ir::Op::either: return truth(node.a) || truth(node.b);
    case ir::Op::choice:
      return z3::ite(truth(node.a), resized(term(node.b), width), resized(term(node.c), width));
    default: break;
  }
  const unsigned common =
      std::max({widthOf(term(node.a)), widthOf(term(node.b)), node.op == ir::Op::equal ? 1U : 2U});
  const z3::expr a = resized(term(node.a), common);
  const z3::expr b = resized(term(node.b), common);
  if (node.op == ir::Op::equal) return a == b;
  if (node.op == ir::Op::less) return z3::ult(a, b);
  return resized(z3::ite(z3::ult(a, b), a + 1, b), width);
}

Frame Frame::next(z3::solver& solver, std::size_t index, z3::expr_vector& taken) {
  const std::string suffix = "@" + std::to_string(index);
  std::vector<z3::expr> values = variables_;
  for (std::size_t i = 0; i < system_->actions.size(); ++i) {
    const ir::Action& action = system_->actions[i];
    taken.push_back(context_->bool_const(("action" + std::to_string(i) + suffix).c_str()));
    solver.add(z3::implies(taken.back(), truth(action.guard)));
    for (const auto& [variable, value] : action.assignments) {
      values[variable] = z3::ite(taken.back(), resized(term(value), widthOf(variables_[variable])),
                                 values[variable]);
    }
  }
  solver.add(z3::mk_or(taken));
  if (!taken.empty()) solver.add(z3::atmost(taken, 1));

  Frame after(*context_, *system_);
  z3::expr_vector changes(*context_);
  for (std::size_t i = 0; i < values.size(); ++i) {
    after.variables_[i] =
        context_->constant(("variable" + std::to_string(i) + suffix).c_str(), values[i].get_sort());
    solver.add(after.variables_[i] == values[i]);
    changes.push_back(after.variables_[i] != variables_[i]);
  }
  // A shortest run has no idle step, and ruling them out makes refutations much shorter.
  solver.add(z3::mk_or(changes));
  return after;
}

}  // namespace podproof::smt
