// A rule's syntax tree, and the passes over it in their order. They throw Mistake.
#pragma once

#include <memory>

#include "kube/cel/rules.hpp"
#include "kube/cel/type.hpp"

namespace podproof::cel {

struct Overload;
class Pattern;

struct Mistake {
  /// In bytes, from the start of the rule.
  std::size_t at;
  /// Safe to print.
  std::string cause;
};

enum class Op : std::uint8_t {
  literal,
  variable,
  select,
  index,
  list,
  /// Keys and values take turns.
  map,
  conditional,
  /// These two have any number of operands.
  logicalAnd,
  logicalOr,
  /// Also any other operator. A method's first operand is its receiver.
  call,

  // The checker makes the rest out of calls.
  has,
  equal,
  notEqual,
  less,
  lessOrEqual,
  greater,
  greaterOrEqual,
  in,
  matches,
  orValue,
  orOptional,

  // The macros that bind variables. They keep their receiver and their bodies as operands.
  all,
  exists,
  existsOne,
  filter,
  /// With three operands, the second is a filter.
  transform,
  optMap,
  optFlatMap
};

struct Expr {
  Op op = Op::literal;
  std::size_t at = 0;
  std::string name;
  std::vector<Expr> operands;
  /// A literal; the name that is selected.
  Value value;
  bool isMethod = false;
  /// `.?` or `[?`.
  bool asksOptional = false;
  /// An item or an entry's value that is marked with `?`, and left out if it is empty.
  bool mayBeLeftOut = false;
  std::size_t height = 1;

  // From the checker.
  Type type;
  /// Of a variable, or of the first one that a macro binds.
  std::size_t slot = 0;
  /// The macro binds an index or a key, and then the item.
  bool bindsTwo = false;
  std::vector<const Overload*> overloads;
  std::shared_ptr<const Pattern> pattern;
};

constexpr std::size_t selfSlot = 0, oldSelfSlot = 1;

struct Program {
  Heap constants;
  Expr root;
  std::size_t slots = 0;
};

void parse(std::string_view text, Program& program);
/// Resolves names and macros, and gives each expression its type.
void check(Program& program);
/// Fills in all that `rule` says about its program.
void survey(const Program& program, Rule& rule);
/// Works out constant lists, times and patterns once.
void prepare(Program& program);
/// Throws CostExceeded instead.
Value evaluate(const Program& program, const Value& self, const Value& oldSelf, Heap& heap);

[[noreturn]] void refuseNesting(std::size_t at);

}  // namespace podproof::cel
