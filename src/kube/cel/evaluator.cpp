// Walks the tree. It trusts no type: a Pod's field may hold anything, and so may dyn().
#include <algorithm>
#include <cmath>
#include <memory>

#include "kube/cel/functions.hpp"
#include "kube/cel/pattern.hpp"
#include "kube/cel/program.hpp"

namespace podproof::cel {
namespace {

/// An error stays itself.
Value unexpected(const Value& value) { return value.failed() ? value : noOverload(); }

/// && and ||, all() and exists(): the deciding value wins over an error on either side.
class Junction {
 public:
  explicit Junction(bool decider) : decider_(decider), result_(boolean(!decider)) {}

  /// True when no further operand can matter.
  bool add(const Value& operand) {
    const bool decides = operand.kind == Kind::boolean && (operand.whole != 0) == decider_;
    if (decides) result_ = operand;
    if (operand.kind != Kind::boolean && !result_.failed()) result_ = unexpected(operand);
    return decides;
  }
  const Value& result() const { return result_; }

 private:
  bool decider_;
  Value result_;
};

/// -1 for a number that is no index.
std::int64_t asIndex(const Value& number) {
  if (number.kind != Kind::real) return number.whole;
  const bool whole = number.real == std::trunc(number.real) && std::abs(number.real) < 0x1p32;
  return whole ? static_cast<std::int64_t>(number.real) : -1;
}

class Evaluation {
 public:
  Evaluation(Value* variables, Heap& heap) : variables_(variables), heap_(heap) {}

  Value of(const Expr& expr) {
    heap_.charge(1);
    if (expr.op == Op::literal) return expr.value;
    if (expr.op == Op::variable) return variables_[expr.slot];
    return ofOperation(expr);
  }

 private:
  Value ofOperation(const Expr& expr) {
    switch (expr.op) {
      case Op::select:
      case Op::has: return access(expr, of(expr.operands[0]), expr.value);
      case Op::list:
      case Op::map: return aggregate(expr);
      case Op::conditional: {
        const Value test = of(expr.operands[0]);
        if (test.kind != Kind::boolean) return unexpected(test);
        return of(expr.operands[test.whole != 0 ? 1 : 2]);
      }
      case Op::logicalAnd:
      case Op::logicalOr: {
        Junction junction(expr.op == Op::logicalOr);
        for (const Expr& operand : expr.operands) {
          if (junction.add(of(operand))) break;
        }
        return junction.result();
      }
      case Op::call: return call(expr);
      case Op::orValue:
      case Op::orOptional:
      case Op::optMap:
      case Op::optFlatMap: return onOptional(expr);
      case Op::all:
      case Op::exists:
      case Op::existsOne:
      case Op::filter:
      case Op::transform: return iterate(expr);
      default: return binary(expr);
    }
  }

  Value access(const Expr& expr, Value holder, const Value& key) {
    if (holder.failed()) return holder;
    const bool wrapped = holder.kind == Kind::optional;
    if (wrapped) holder = holder.size > 0 ? holder.parts[0] : Value();
    const Value* found = nullptr;
    if (holder.kind == Kind::map) {
      found = lookUp(holder, key, heap_);
    } else if (holder.kind == Kind::list) {
      if (!isNumber(key.kind)) return noOverload();
      if (const std::int64_t i = asIndex(key); i >= 0 && i < holder.size) found = &holder.parts[i];
    }
    if (expr.op == Op::has) return boolean(found != nullptr);
    if (wrapped || expr.asksOptional) return maybe(found);
    if (found != nullptr) return *found;
    return heap_.failure(holder.kind == Kind::list ? "index out of bounds: " : "no such key: ",
                         isText(key.kind)            ? std::string(key.text().substr(0, 300))
                         : key.kind == Kind::integer ? std::to_string(key.whole)
                                                     : "a " + std::string(nameOf(key.kind)));
  }

  Value aggregate(const Expr& literal) {
    const std::size_t stride = literal.op == Op::map ? 2 : 1;
    Value* parts = heap_.values(literal.operands.size());
    std::size_t count = 0;
    for (const Expr& operand : literal.operands) {
      Value part = of(operand);
      if (part.failed()) return part;
      if (operand.mayBeLeftOut) {
        if (part.kind != Kind::optional) return noOverload();
        if (part.size == 0) {
          count -= stride - 1;
          continue;
        }
        part = part.parts[0];
      }
      parts[count++] = part;
      if (stride == 1 || count % 2 == 1) continue;
      // A repeated key takes the new value.
      const Value before = composite(Kind::map, parts, count / 2 - 1);
      if (const Value* old = lookUp(before, parts[count - 2], heap_)) {
        parts[old - parts] = part;
        count -= 2;
      }
    }
    return composite(stride == 2 ? Kind::map : Kind::list, parts, count / stride);
  }

  Value call(const Expr& expr) {
    Value operands[mostOperands];
    std::size_t count = 0;
    for (const Expr& operand : expr.operands) {
      if ((operands[count++] = of(operand)).failed()) return operands[count - 1];
    }
    return dispatch(expr.overloads, {operands, count}, heap_);
  }

  Value binary(const Expr& expr) {
    const Value a = of(expr.operands[0]);
    if (a.failed()) return a;
    if (expr.op == Op::index && a.kind == Kind::optional && a.size == 0) return a;
    const Value b = of(expr.operands[1]);
    if (b.failed()) return b;
    switch (expr.op) {
      case Op::index: return access(expr, a, b);
      case Op::equal: return boolean(equal(a, b, heap_));
      case Op::notEqual: return boolean(!equal(a, b, heap_));
      case Op::in:
        if (b.kind == Kind::map) return boolean(lookUp(b, a, heap_) != nullptr);
        return b.kind == Kind::list ? boolean(contains(b, a, heap_)) : noOverload();
      case Op::matches:
        if (!isText(a.kind) || !isText(b.kind)) return noOverload();
        return expr.pattern ? expr.pattern->search(a.text(), heap_)
                            : Pattern(b.text(), heap_).search(a.text(), heap_);
      default: break;
    }
    const Value sign = compare(a, b, heap_);
    if (sign.failed()) return sign;
    if (sign.whole == 0)
      return boolean(expr.op == Op::lessOrEqual || expr.op == Op::greaterOrEqual);
    return boolean((sign.whole < 0) == (expr.op == Op::less || expr.op == Op::lessOrEqual));
  }

  Value onOptional(const Expr& expr) {
    const Value optional = of(expr.operands[0]);
    if (optional.kind != Kind::optional) return unexpected(optional);
    const bool maps = expr.op >= Op::optMap;
    if (optional.size == 0) return maps ? optional : of(expr.operands[1]);
    if (!maps) return expr.op == Op::orValue ? optional.parts[0] : optional;
    variables_[expr.slot] = optional.parts[0];
    const Value result = of(expr.operands[1]);
    return expr.op == Op::optFlatMap || result.failed() ? result : maybe(heap_.keep({&result, 1}));
  }

  void bind(const Expr& macro, const Value& range, std::uint32_t i) {
    Value* bound = &variables_[macro.slot];
    if (range.kind == Kind::map) {
      std::copy_n(&range.parts[2 * std::size_t{i}], macro.bindsTwo ? 2 : 1, bound);
    } else {
      if (macro.bindsTwo) *bound++ = integer(i);
      *bound = range.parts[i];
    }
  }

  Value iterate(const Expr& macro) {
    const Value range = of(macro.operands[0]);
    if (range.kind != Kind::list && range.kind != Kind::map) return unexpected(range);
    if (macro.op != Op::all && macro.op != Op::exists) return collect(macro, range);
    Junction junction(macro.op == Op::exists);
    for (std::uint32_t i = 0; i < range.size; ++i) {
      bind(macro, range, i);
      if (junction.add(of(macro.operands[1]))) break;
    }
    return junction.result();
  }

  Value collect(const Expr& macro, const Value& range) {
    const bool transforms = macro.op == Op::transform;
    Value* items = heap_.values(range.size);
    std::size_t count = 0;
    for (std::uint32_t i = 0; i < range.size; ++i) {
      bind(macro, range, i);
      if (!transforms || macro.operands.size() == 3) {
        const Value test = of(macro.operands[1]);
        if (test.kind != Kind::boolean) return unexpected(test);
        if (test.whole == 0) continue;
      }
      const Value item = transforms ? of(macro.operands.back()) : variables_[macro.slot];
      if (item.failed()) return item;
      items[count++] = item;
    }
    return macro.op == Op::existsOne ? boolean(count == 1) : composite(Kind::list, items, count);
  }

  Value* variables_;
  Heap& heap_;
};

}  // namespace

Value evaluate(const Program& program, const Value& self, const Value& oldSelf, Heap& heap) {
  Value* variables = heap.values(program.slots);
  variables[selfSlot] = self;
  variables[oldSelfSlot] = oldSelf;
  return Evaluation(variables, heap).of(program.root);
}

}  // namespace podproof::cel
