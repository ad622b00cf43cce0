#include "engine/ir/expressions.hpp"

#include <algorithm>
#include <bit>
#include <boost/dynamic_bitset.hpp>
#include <stdexcept>

#include "engine/ir/limits.hpp"

namespace podproof::ir {
namespace {

constexpr ValueSet truthValues = 0b11;

ValueSet only(unsigned value) { return ValueSet{1} << value; }
unsigned lowest(ValueSet set) { return static_cast<unsigned>(std::countr_zero(set)); }
unsigned highest(ValueSet set) { return 63U - static_cast<unsigned>(std::countl_zero(set)); }

}  // namespace

NodeId& Expressions::placeOf(const Node& node) {
  auto hash = static_cast<std::uint64_t>(node.op);
  for (const NodeId part : {node.a, node.b, node.c}) hash = (hash ^ part) * 0x9E3779B97F4A7C15ULL;
  for (std::size_t at = hash >> 32U;; ++at) {
    NodeId& id = table_[at & (table_.size() - 1)];
    if (id == 0 || nodes_[id] == node) return id;
  }
}

Expressions::Expressions() {
  for (NodeId value = 0; value < valueLimit; ++value) {
    nodes_.push_back({Op::constant, value});
    possible_.push_back(only(value));
  }
}

NodeId Expressions::intern(const Node& node, ValueSet possible) {
  if (std::has_single_bit(possible)) return lowest(possible);
  NodeId& place = placeOf(node);
  if (place != 0) return place;
  const NodeId id = place = static_cast<NodeId>(nodes_.size());
  nodes_.push_back(node);
  possible_.push_back(possible);
  if (nodes_.size() * 2 > table_.size()) {
    table_.assign(table_.size() * 2, 0);
    for (NodeId old = valueLimit; old <= id; ++old) placeOf(nodes_[old]) = old;
  }
  if (nodes_.size() % 4096 == 0) checkpoint();
  return id;
}

NodeId Expressions::variable(std::uint32_t index, ValueSet possible) {
  return intern({Op::variable, index}, possible);
}

NodeId Expressions::negation(NodeId a) {
  if (isConstant(a)) return a == never ? always : never;
  if (nodes_[a].op == Op::negation) return nodes_[a].a;
  return intern({Op::negation, a}, truthValues);
}

NodeId Expressions::connect(Op op, NodeId a, NodeId b) {
  const NodeId decisive = op == Op::both ? never : always;
  if (a > b) std::swap(a, b);
  if (isConstant(a)) return a == decisive ? a : b;
  const Node later = nodes_[b];
  if (a == b || (later.op == op && (later.a == a || later.b == a))) return b;
  if (later.op == Op::negation && later.a == a) return decisive;
  return intern({op, a, b}, truthValues);
}

NodeId Expressions::both(NodeId a, NodeId b) { return connect(Op::both, a, b); }
NodeId Expressions::either(NodeId a, NodeId b) { return connect(Op::either, a, b); }

NodeId Expressions::equal(NodeId a, NodeId b) {
  if (a == b) return always;
  if ((possible_[a] & possible_[b]) == 0) return never;
  if (a > b) std::swap(a, b);
  if (isConstant(a) && possible_[b] == truthValues) return a == always ? b : negation(b);
  if (const Node pick = nodes_[b]; isConstant(a) && pick.op == Op::choice) {
    const auto settled = [&](NodeId side) { return side == a || (possible_[side] & only(a)) == 0; };
    if (settled(pick.b) || settled(pick.c)) {
      const NodeId then = equal(a, pick.b);
      return choice(pick.a, then, equal(a, pick.c));
    }
  }
  return intern({Op::equal, a, b}, truthValues);
}

NodeId Expressions::less(NodeId a, NodeId b) {
  if (a == b || lowest(possible_[a]) >= highest(possible_[b])) return never;
  if (highest(possible_[a]) < lowest(possible_[b])) return always;
  return intern({Op::less, a, b}, truthValues);
}

NodeId Expressions::increment(NodeId a, NodeId limit) {
  if (!isConstant(limit)) throw std::logic_error("increment: the limit must be a constant");
  ValueSet possible = (possible_[a] << 1U) & (only(limit) - 1);
  if (highest(possible_[a]) + 1 >= limit) possible |= only(limit);
  return intern({Op::increment, a, limit}, possible);
}

NodeId Expressions::choice(NodeId condition, NodeId then, NodeId otherwise) {
  if (isConstant(condition)) return condition == never ? otherwise : then;
  if (nodes_[condition].op == Op::negation) return choice(nodes_[condition].a, otherwise, then);
  const auto picksBy = [&](NodeId id) {
    return nodes_[id].op == Op::choice && nodes_[id].a == condition;
  };
  if (picksBy(then)) then = nodes_[then].b;
  if (picksBy(otherwise)) otherwise = nodes_[otherwise].c;
  if (then == otherwise) return then;

  const ValueSet possible = possible_[then] | possible_[otherwise];
  if (possible == truthValues) {
    if (then == always || then == condition) return either(condition, otherwise);
    if (otherwise == never || otherwise == condition) return both(condition, then);
    if (then == never) return both(negation(condition), otherwise);
    if (otherwise == always) return either(negation(condition), then);
  }
  return intern({Op::choice, condition, then, otherwise}, possible);
}

NodeId Expressions::make(const Node& node) {
  switch (node.op) {
    case Op::negation: return negation(node.a);
    case Op::both: return both(node.a, node.b);
    case Op::either: return either(node.a, node.b);
    case Op::equal: return equal(node.a, node.b);
    case Op::less: return less(node.a, node.b);
    case Op::increment: return increment(node.a, node.b);
    case Op::choice: return choice(node.a, node.b, node.c);
    case Op::constant:
    case Op::variable: break;
  }
  throw std::logic_error("make: a leaf has no operation");
}

std::vector<NodeId> Expressions::cone(std::span<const NodeId> roots) const {
  boost::dynamic_bitset<> seen(size());
  std::vector<NodeId> found;
  const auto reach = [&](NodeId id) {
    if (isConstant(id) || seen[id]) return;
    seen[id] = true;
    found.push_back(id);
  };
  for (const NodeId root : roots) reach(root);
  for (std::size_t next = 0; next < found.size();) {
    const Node& node = nodes_[found[next++]];
    if (node.op == Op::variable) continue;
    for (const NodeId operand : {node.a, node.b, node.c}) reach(operand);
  }
  std::size_t next = 0;
  for (NodeId& id : found) id = static_cast<NodeId>(next = seen.find_next(next));
  return found;
}

}  // namespace podproof::ir
