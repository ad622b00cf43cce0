#include "engine/search/circuit.hpp"

#include <bit>

namespace podproof::search {

using ir::NodeId;
using ir::Op;

Circuit::Circuit(const ir::System& system, const Layout& layout)
    : source_(system.expressions), layout_(layout), known_(source_.size()) {}

void Circuit::assume(NodeId condition) {
  known_.assign(source_.size(), std::nullopt);
  learn(condition, true);
}

void Circuit::learn(NodeId id, bool truth) {
  if (ir::isConstant(id) || known_[id]) return;
  known_[id] = Bits{truth ? ir::always : ir::never};
  const ir::Node& node = source_[id];
  if (node.op == Op::negation) {
    learn(node.a, !truth);
  } else if (node.op == (truth ? Op::both : Op::either)) {
    learn(node.a, truth);
    learn(node.b, truth);
  } else if (node.op == Op::equal && truth && ir::isConstant(node.a)) {
    known_[node.b] = bitsOf(node.a);
  }
}

Circuit::Bits Circuit::bitsOf(NodeId id) {
  if (const std::optional<Bits>& known = known_[id]) return *known;
  Bits bits = translate(id);
  const auto largest = static_cast<unsigned>(std::bit_width(source_.possible(id))) - 1;
  for (auto bit = static_cast<std::size_t>(std::bit_width(largest)); bit < bits.size(); ++bit)
    bits[bit] = ir::never;
  known_[id] = bits;
  return bits;
}

Circuit::Bits Circuit::choose(NodeId condition, const Bits& then, const Bits& otherwise) {
  Bits bits{};
  for (std::size_t i = 0; i < bits.size(); ++i)
    bits[i] = gates_.choice(condition, then[i], otherwise[i]);
  return bits;
}

NodeId Circuit::equal(const ir::Node& node) {
  const Bits a = bitsOf(node.a);
  const Bits b = bitsOf(node.b);
  NodeId all = ir::always;
  for (std::size_t i = 0; i < a.size(); ++i) {
    if (a[i] == b[i]) continue;
    all = ir::isConstant(a[i]) ? gates_.both(all, a[i] == ir::always ? b[i] : gates_.negation(b[i]))
                               : gates_.choice(a[i], gates_.both(b[i], all),
                                               gates_.both(gates_.negation(b[i]), all));
  }
  return all;
}

NodeId Circuit::less(const Bits& a, const Bits& b) {
  NodeId below = ir::never;
  for (std::size_t i = 0; i < a.size(); ++i) {
    below = gates_.choice(a[i], gates_.both(b[i], below), gates_.either(b[i], below));
  }
  return below;
}

Circuit::Bits Circuit::translate(NodeId id) {
  const ir::Node& node = source_[id];
  Bits bits{};
  switch (node.op) {
    case Op::constant:
      for (std::size_t i = 0; i < bits.size(); ++i) bits[i] = (id >> i) & 1U;
      return bits;
    case Op::variable:
      for (std::uint32_t i = 0; i < layout_[node.a].width; ++i)
        bits[i] = inputBit(layout_[node.a].first + i);
      return bits;
    case Op::negation: return {gates_.negation(truthOf(node.a))};
    case Op::both: return {gates_.both(truthOf(node.a), truthOf(node.b))};
    case Op::either: return {gates_.either(truthOf(node.a), truthOf(node.b))};
    case Op::equal: return {equal(node)};
    case Op::less: return {less(bitsOf(node.a), bitsOf(node.b))};
    case Op::choice: return choose(truthOf(node.a), bitsOf(node.b), bitsOf(node.c));
    case Op::increment: break;
  }
  const Bits operand = bitsOf(node.a);
  NodeId carry = ir::always;
  for (std::size_t i = 0; i < bits.size(); ++i) {
    bits[i] = gates_.choice(carry, gates_.negation(operand[i]), operand[i]);
    carry = gates_.both(carry, operand[i]);
  }
  return choose(less(operand, bitsOf(node.b)), bits, bitsOf(node.b));
}

}  // namespace podproof::search
