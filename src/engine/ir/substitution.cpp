#include "engine/ir/substitution.hpp"

namespace podproof::ir {

void Substitution::replace(NodeId old, NodeId replacement) {
  if (!isConstant(old)) images_[old] = replacement;
}

void Substitution::assume(NodeId condition, bool truth) {
  if (isConstant(condition) || images_.contains(condition)) return;
  replace(condition, truth ? always : never);
  const Node node = expressions_[condition];
  if (node.op == Op::negation) {
    assume(node.a, !truth);
  } else if (node.op == (truth ? Op::both : Op::either)) {
    assume(node.a, truth);
    assume(node.b, truth);
  } else if (node.op == Op::equal && truth && isConstant(node.a)) {
    replace(node.b, node.a);
  }
}

NodeId Substitution::operator()(NodeId id) {
  if (isConstant(id)) return id;
  if (const auto known = images_.find(id); known != images_.end()) return known->second;
  const Node node = expressions_[id];
  if (node.op == Op::variable) return id;
  Substitution& image = *this;
  const Node changed{node.op, image(node.a), image(node.b), image(node.c)};
  return images_[id] = changed == node ? id : expressions_.make(changed);
}

}  // namespace podproof::ir
