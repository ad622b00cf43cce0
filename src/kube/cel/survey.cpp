// What a rule can read. `audit` loads nothing else of a Pod, so the oracle's cases test this too.
#include <algorithm>
#include <array>
#include <cmath>
#include <set>

#include "kube/cel/program.hpp"

namespace podproof::cel {
namespace {

/// The fields that a value may be, or whose items it may hold, and that are not yet read whole.
using Origins = std::set<std::string>;

bool isAnyOf(const std::string& name, std::initializer_list<std::string_view> names) {
  return std::ranges::find(names, name) != names.end();
}

bool isLiteral(const Expr& expr) {
  return expr.op == Op::literal ||
         (expr.op == Op::list && std::ranges::all_of(expr.operands, isLiteral));
}

bool isEmptyLiteral(const Expr& expr) {
  return expr.op == Op::literal && ((expr.value.kind == Kind::integer && expr.value.whole == 0) ||
                                    (expr.value.kind == Kind::string && expr.value.size == 0));
}

/// The name of the number or string that is selected, with at most 0 or '' to stand in for it.
std::string_view plainFieldOf(const Expr& expr) {
  if (expr.type.kind != Kind::integer && expr.type.kind != Kind::string) return {};
  const bool hasDefault = expr.op == Op::orValue && isEmptyLiteral(expr.operands[1]);
  const Expr& field = hasDefault ? expr.operands[0] : expr;
  return field.op == Op::select ? field.name : std::string_view();
}

/// How much of `side` a comparison with `other` can tell.
Read::Use useIn(Op comparison, const Expr& side, const Expr& other) {
  const std::string_view field = plainFieldOf(side);
  if (field.empty()) return Read::Use::value;
  if (isLiteral(other)) return isEmptyLiteral(other) ? Read::Use::emptiness : Read::Use::ranges;
  const bool asksEquality = comparison == Op::equal || comparison == Op::notEqual;
  return asksEquality && plainFieldOf(other) == field ? Read::Use::sameness : Read::Use::value;
}

class Survey {
 public:
  explicit Survey(const Program& program) : variables_(program.slots) {
    variables_[selfSlot] = variables_[oldSelfSlot] = {""};
    use(program.root);
  }

  void fill(Rule& rule) const {
    rule.usesOldSelf = usesOldSelf_;
    rule.reads.assign(reads_.begin(), reads_.end());
    rule.numbers.assign(numbers_.begin(), numbers_.end());
    rule.strings.assign(strings_.begin(), strings_.end());
  }

 private:
  Origins mark(Origins origins, Read::Use how) {
    for (const std::string& path : origins) reads_.insert({path, how});
    return origins;
  }
  void use(const Expr& expr) { mark(trace(expr), Read::Use::value); }

  Origins trace(const Expr& expr) {
    Origins origins = originsOf(expr);
    // Below these there are keys or unchecked names, which no path can follow.
    const Type* inner = &expr.type;
    while (inner->kind == Kind::optional) inner = &inner->item();
    if (inner->kind != Kind::map && !inner->isOpen()) return origins;
    mark(origins, Read::Use::value);
    return {};
  }

  Origins traceFrom(const Expr& expr, std::size_t first) {
    Origins all;
    for (std::size_t i = first; i < expr.operands.size(); ++i) all.merge(trace(expr.operands[i]));
    return all;
  }

  Origins originsOf(const Expr& expr) {
    switch (expr.op) {
      case Op::literal: return noteLiteral(expr.value), Origins();
      case Op::variable: usesOldSelf_ |= expr.slot == oldSelfSlot; return variables_[expr.slot];
      case Op::select: return fieldsOf(expr);
      case Op::has: return fieldsOf(expr), Origins();
      case Op::index: use(expr.operands[1]); return mark(trace(expr.operands[0]), Read::Use::size);
      case Op::conditional: use(expr.operands[0]); return traceFrom(expr, 1);
      case Op::list:
      case Op::orValue:
      case Op::orOptional: return traceFrom(expr, 0);
      case Op::call: return traceCall(expr);
      default: break;
    }
    if (expr.op >= Op::all) return traceMacro(expr);
    if (expr.op >= Op::equal && expr.op <= Op::in) return traceComparison(expr), Origins();
    mark(traceFrom(expr, 0), Read::Use::value);
    return {};
  }

  Origins fieldsOf(const Expr& select) {
    Origins fields;
    for (const std::string& path : trace(select.operands[0]))
      fields.insert(path.empty() ? select.name : path + "." + select.name);
    return mark(fields, Read::Use::presence);
  }

  void traceComparison(const Expr& comparison) {
    const std::vector<Expr>& sides = comparison.operands;
    const std::array<Origins, 2> origins{trace(sides[0]), trace(sides[1])};
    for (std::size_t i = 0; i < 2; ++i) {
      // What looks like a field may be the key of a map.
      const bool isUnknown = origins[1 - i].empty() && !isLiteral(sides[1 - i]);
      mark(origins[i], isUnknown ? Read::Use::value : useIn(comparison.op, sides[i], sides[1 - i]));
    }
  }

  Origins traceCall(const Expr& call) {
    Origins operands = traceFrom(call, 0);
    const Kind first = call.operands.empty() ? Kind::null : call.operands[0].type.kind;
    if (isAnyOf(call.name, {"value", "optional.of"})) return operands;
    if (call.name == "hasValue") return {};
    if (first == Kind::list && isAnyOf(call.name, {"+", "first", "last", "size"})) {
      mark(operands, Read::Use::size);
      return call.name == "size" ? Origins() : operands;
    }
    mark(operands, Read::Use::value);
    return {};
  }

  Origins traceMacro(const Expr& macro) {
    Origins range = trace(macro.operands[0]);
    if (macro.op < Op::optMap) mark(range, Read::Use::size);
    variables_[macro.slot].clear();
    variables_[macro.slot + (macro.bindsTwo ? 1 : 0)] = range;
    if (macro.op <= Op::filter || macro.operands.size() == 3) use(macro.operands[1]);
    if (macro.op > Op::filter) return trace(macro.operands.back());
    return macro.op == Op::filter ? range : Origins();
  }

  void noteLiteral(const Value& literal) {
    if (literal.kind == Kind::string) strings_.emplace(literal.text());
    if (literal.kind == Kind::integer || (literal.kind == Kind::natural && literal.whole >= 0))
      numbers_.insert(literal.whole);
    if (literal.kind == Kind::real && std::abs(literal.real) < 0x1p62) {
      numbers_.insert({static_cast<std::int64_t>(std::floor(literal.real)),
                       static_cast<std::int64_t>(std::ceil(literal.real))});
    }
  }

  std::vector<Origins> variables_;
  std::set<Read> reads_;
  std::set<std::int64_t> numbers_;
  std::set<std::string> strings_;
  bool usesOldSelf_ = false;
};

}  // namespace

void survey(const Program& program, Rule& rule) { Survey(program).fill(rule); }

}  // namespace podproof::cel
