#include "engine/reduce/partial.hpp"

#include <array>

namespace podproof::reduce {
namespace {

using ir::NodeId;
using ir::Op;
using ir::ValueSet;

constexpr ValueSet onlyFalse = 0b01;
constexpr ValueSet onlyTrue = 0b10;
constexpr ValueSet eitherTruth = 0b11;

}  // namespace

Partial::Partial(const ir::System& system)
    : graph_(system.expressions),
      entries_(graph_.size()),
      sets_{Variables(system.variables.size())} {}

void Partial::know(const Facts& facts) {
  ++round_;
  used_ = 1;
  for (const auto& [id, value] : facts) learn(id, value);
}

void Partial::learn(NodeId id, ir::Value value) {
  if (ir::isConstant(id) || entries_[id].round == round_) return;
  entries_[id] = {round_, 0, ValueSet{1} << value};
  const ir::Node& node = graph_[id];
  if (node.op == Op::negation) {
    learn(node.a, value == 0 ? 1 : 0);
  } else if (node.op == (value != 0 ? Op::both : Op::either)) {
    learn(node.a, value);
    learn(node.b, value);
  } else if (node.op == Op::equal && value != 0 && ir::isConstant(node.a)) {
    learn(node.b, static_cast<ir::Value>(node.a));
  }
}

ValueSet Partial::values(NodeId id) {
  if (ir::isConstant(id)) return ValueSet{1} << id;
  if (entries_[id].round != round_)
    entries_[id] = {round_, 0, compute(graph_[id]) & graph_.possible(id)};
  return entries_[id].values;
}

ValueSet Partial::compute(const ir::Node& node) {
  if (node.op == Op::variable) return ~ValueSet{0};
  const ValueSet a = values(node.a);
  if (node.op == Op::negation) return a == eitherTruth ? a : a ^ eitherTruth;
  if (node.op == Op::choice)
    return (a != onlyFalse ? values(node.b) : 0) | (a != onlyTrue ? values(node.c) : 0);
  if (node.op == Op::both || node.op == Op::either) {
    const ValueSet decisive = node.op == Op::both ? onlyFalse : onlyTrue;
    return a == decisive ? a : values(node.b) | (a & decisive);
  }
  const ValueSet b = values(node.b);
  if (node.op == Op::equal && (a & b) == 0) return onlyFalse;
  if (!std::has_single_bit(a) || !std::has_single_bit(b)) return ~ValueSet{0};
  if (node.op == Op::increment) return std::min(a << 1U, b);
  return node.op == Op::equal || a < b ? onlyTrue : onlyFalse;
}

NodeId Partial::resolved(NodeId id) {
  while (!isDecided(id)) {
    const ir::Node& node = graph_[id];
    const bool connects = node.op == Op::both || node.op == Op::either;
    if (node.op == Op::choice && isDecided(node.a)) {
      id = canHold(node.a) ? node.b : node.c;
    } else if (connects && (isDecided(node.a) || isDecided(node.b))) {
      id = isDecided(node.a) ? node.b : node.a;
    } else {
      break;
    }
  }
  return id;
}

std::uint32_t Partial::setOf(NodeId id) {
  id = resolved(id);
  if (isDecided(id)) return 0;
  if (entries_[id].reads != 0) return entries_[id].reads;
  const ir::Node& node = graph_[id];
  std::array<std::uint32_t, 3> parts{};
  if (node.op != Op::variable) parts = {setOf(node.a), setOf(node.b), setOf(node.c)};
  if (used_ == sets_.size()) sets_.emplace_back();
  Variables& set = sets_[used_] = sets_[parts[0]];
  set |= sets_[parts[1]];
  set |= sets_[parts[2]];
  if (node.op == Op::variable) set.set(node.a);
  return entries_[id].reads = used_++;
}

const Variables& Partial::reads(NodeId id) {
  const std::uint32_t place = setOf(id);
  return sets_[place];
}

}  // namespace podproof::reduce
