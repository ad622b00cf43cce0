#pragma once

#include <cstdint>
#include <span>
#include <vector>

namespace podproof::ir {

/// Every value is a number below `valueLimit`; false is 0 and true is 1.
using Value = std::uint8_t;
constexpr unsigned valueLimit = 64;
/// Bit v is set if the value v is possible.
using ValueSet = std::uint64_t;

/// A node's operands always have smaller ids. An id below `valueLimit` is that constant.
using NodeId = std::uint32_t;
constexpr NodeId never = 0;
constexpr NodeId always = 1;
constexpr bool isConstant(NodeId id) { return id < valueLimit; }

enum class Op : std::uint8_t {
  constant,
  variable,   // a is the variable's index
  negation,   // !a
  both,       // a && b
  either,     // a || b
  equal,      // a == b
  less,       // a < b
  increment,  // min(a + 1, b)
  choice,     // a ? b : c
};

/// Operands that an operation does not use are 0.
struct Node {
  Op op = Op::constant;
  NodeId a = 0;
  NodeId b = 0;
  NodeId c = 0;

  bool operator==(const Node&) const = default;
};

/// A graph of expressions. Equal nodes are shared, and each is simplified as it is made.
class Expressions {
 public:
  Expressions();

  NodeId variable(std::uint32_t index, ValueSet possible);
  NodeId negation(NodeId a);
  NodeId both(NodeId a, NodeId b);
  NodeId either(NodeId a, NodeId b);
  NodeId equal(NodeId a, NodeId b);
  NodeId less(NodeId a, NodeId b);
  NodeId increment(NodeId a, NodeId limit);
  NodeId choice(NodeId condition, NodeId then, NodeId otherwise);
  /// The operation of `node`, which is neither a constant nor a variable.
  NodeId make(const Node& node);

  const Node& operator[](NodeId id) const { return nodes_[id]; }
  ValueSet possible(NodeId id) const { return possible_[id]; }
  std::size_t size() const { return nodes_.size(); }

  /// The nodes that `roots` depend on, themselves included and constants left out; operands first.
  std::vector<NodeId> cone(std::span<const NodeId> roots) const;

 private:
  /// Where `table_` has the node, or else the free place for it.
  NodeId& placeOf(const Node& node);
  NodeId intern(const Node& node, ValueSet possible);
  NodeId connect(Op op, NodeId a, NodeId b);

  std::vector<Node> nodes_;
  std::vector<ValueSet> possible_;
  /// The nodes by their hash, at most half full; 0 is a free place. Building a model is mostly
  /// looking nodes up, and std::unordered_map takes several times as long.
  std::vector<NodeId> table_ = std::vector<NodeId>(std::size_t{4} * valueLimit);
};

}  // namespace podproof::ir
