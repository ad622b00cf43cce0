// Lists, maps, optionals and types.
#include <algorithm>
#include <memory>

#include "kube/cel/functions.hpp"
#include "kube/cel/times.hpp"

namespace podproof::cel {
namespace {

Value sizeOf(const Value* operands, Heap&) { return integer(operands[0].size); }

Value concatenated(const Value* operands, Heap& heap) {
  const auto first = operands[0].items(), second = operands[1].items();
  Value* items = heap.values(first.size() + second.size());
  std::uninitialized_copy(second.begin(), second.end(),
                          std::uninitialized_copy(first.begin(), first.end(), items));
  return composite(Kind::list, items, first.size() + second.size());
}

template <int sign>
Value extreme(const Value* operands, Heap& heap) {
  if (operands[0].size == 0) return failure("an empty list has no min and no max");
  Value best = operands[0].parts[0];
  heap.charge(operands[0].size);
  for (const Value& item : operands[0].items()) {
    const Value order = compare(item, best, heap);
    if (order.failed()) return order;
    if (order.whole == sign) best = item;
  }
  return best;
}

Value summed(const Value* operands, Heap& heap) {
  std::int64_t sum = 0;
  heap.charge(operands[0].size);
  for (const Value& item : operands[0].items()) {
    if (item.kind != Kind::integer) return noOverload();
    if (__builtin_add_overflow(sum, item.whole, &sum)) return failure("integer overflow");
  }
  return integer(sum);
}

bool includes(const Value& list, const Value& part, Heap& heap) {
  return std::ranges::all_of(part.items(),
                             [&](const Value& item) { return contains(list, item, heap); });
}

Value intersects(const Value* operands, Heap& heap) {
  heap.charge(operands[0].size);
  return boolean(std::ranges::any_of(
      operands[0].items(), [&](const Value& item) { return contains(operands[1], item, heap); }));
}

bool isZero(const Value& value) {
  switch (value.kind) {
    case Kind::real: return value.real == 0;
    case Kind::string:
    case Kind::list:
    case Kind::map: return value.size == 0;
    case Kind::timestamp: return timestampAt(nanosOf(value) - 1, 0).failed();
    case Kind::time:
    case Kind::type:
    case Kind::optional: return false;
    default: return value.whole == 0;
  }
}

Value typeOf(const Value* operands, Heap&) {
  return viewOf(nameOf(isText(operands[0].kind) ? Kind::string : operands[0].kind), Kind::type);
}

}  // namespace

std::span<const Definition> collectionFunctions() {
  using Operands = const Value*;
  static constexpr Definition table[] = {
      {"dyn(T) dyn", unchanged},
      {"type(T) type", typeOf},
      {"size(list<T>) int", sizeOf},
      {"list<T>.size() int", sizeOf},
      {"size(map<dyn,dyn>) int", sizeOf},
      {"map<dyn,dyn>.size() int", sizeOf},
      {"+(list<T>, list<T>) list<T>", concatenated},
      {"list<T>.first() optional<T>",
       [](Operands x, Heap&) { return maybe(x[0].size > 0 ? &x[0].items().front() : nullptr); }},
      {"list<T>.last() optional<T>",
       [](Operands x, Heap&) { return maybe(x[0].size > 0 ? &x[0].items().back() : nullptr); }},
      {"list<T>.min() T", extreme<-1>},
      {"list<T>.max() T", extreme<1>},
      {"list<int>.sum() int", summed},
      {"sets.contains(list<T>, list<T>) bool",
       [](Operands x, Heap& heap) { return boolean(includes(x[0], x[1], heap)); }},
      {"sets.equivalent(list<T>, list<T>) bool",
       [](Operands x, Heap& heap) {
         return boolean(includes(x[0], x[1], heap) && includes(x[1], x[0], heap));
       }},
      {"sets.intersects(list<T>, list<T>) bool", intersects},

      {"optional.none() optional<T>", [](Operands, Heap&) { return maybe(nullptr); }},
      {"optional.of(T) optional<T>",
       [](Operands x, Heap& heap) {
         return maybe(heap.keep({x, 1}));
       }},
      {"optional.ofNonZeroValue(T) optional<T>",
       [](Operands x, Heap& heap) {
         return maybe(isZero(x[0]) ? nullptr : heap.keep({x, 1}));
       }},
      {"optional<T>.hasValue() bool", [](Operands x, Heap&) { return boolean(x[0].size > 0); }},
      {"optional<T>.value() T", [](Operands x, Heap&) {
         return x[0].size > 0 ? x[0].parts[0] : failure("value() of an empty optional");
       }}};
  return table;
}

}  // namespace podproof::cel
