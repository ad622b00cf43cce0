#include "kube/cel/value.hpp"

#include <algorithm>
#include <cmath>
#include <memory>
#include <utility>

#include "kube/cel/times.hpp"

namespace podproof::cel {
namespace {

template <class Ordered>
Value order(const Ordered& a, const Ordered& b) {
  return integer(a < b ? -1 : b < a ? 1 : 0);
}

double asReal(const Value& number) {
  if (number.kind == Kind::real) return number.real;
  return number.kind == Kind::natural ? static_cast<double>(number.natural())
                                      : static_cast<double>(number.whole);
}

Value compareNumbers(const Value& a, const Value& b) {
  if (a.kind == Kind::real || b.kind == Kind::real) {
    if (std::isnan(asReal(a)) || std::isnan(asReal(b))) return failure("NaN has no order");
    return order(asReal(a), asReal(b));
  }
  const auto ranked = [](const Value& number) {
    return std::pair(number.kind == Kind::natural || number.whole >= 0, number.natural());
  };
  return order(ranked(a), ranked(b));
}

bool equalMaps(const Value& a, const Value& b, Heap& heap) {
  for (std::size_t i = 0; i < 2 * a.size; i += 2) {
    // Two versions of a Pod have their keys in the same order.
    const Value* other =
        equal(a.parts[i], b.parts[i], heap) ? &b.parts[i + 1] : lookUp(b, a.parts[i], heap);
    if (other == nullptr || !equal(a.parts[i + 1], *other, heap)) return false;
  }
  return true;
}

}  // namespace

std::string_view nameOf(Kind kind) {
  constexpr std::string_view names[] = {
      "null_type", "bool", "int", "uint",     "double", "string", "time", "timestamp", "duration",
      "type",      "list", "map", "optional", "error",  "object", "dyn",  "unknown",   "T"};
  return names[static_cast<std::size_t>(kind)];
}

const Value* Heap::keep(std::span<const Value> given) {
  Value* copy = values(given.size());
  std::uninitialized_copy(given.begin(), given.end(), copy);
  return copy;
}

Value Heap::string(std::string_view first, std::string_view second, Kind kind) {
  const std::size_t size = first.size() + second.size();
  chargeBytes(size);
  char* chars = static_cast<char*>(memory_.allocate(size, 1));
  std::copy(second.begin(), second.end(), std::copy(first.begin(), first.end(), chars));
  return viewOf({chars, size}, kind);
}

bool equal(const Value& a, const Value& b, Heap& heap) {
  heap.charge(1);
  if (isText(a.kind) && isText(b.kind)) {
    if (a.size == b.size) heap.chargeBytes(a.size);
    return a.text() == b.text();
  }
  if (a.kind == b.kind) {
    switch (a.kind) {
      case Kind::null: return true;
      case Kind::type: return a.text() == b.text();
      case Kind::map: return a.size == b.size && equalMaps(a, b, heap);
      case Kind::list:
      case Kind::optional:
        return std::ranges::equal(a.items(), b.items(), [&](const Value& x, const Value& y) {
          return equal(x, y, heap);
        });
      default: break;
    }
  }
  const Value sign = compare(a, b, heap);
  return !sign.failed() && sign.whole == 0;
}

Value compare(const Value& a, const Value& b, Heap& heap) {
  if (isNumber(a.kind) && isNumber(b.kind)) return compareNumbers(a, b);
  if (isText(a.kind) && isText(b.kind)) {
    heap.chargeBytes(std::min(a.size, b.size));
    return order(a.text().compare(b.text()), 0);
  }
  if (isInstant(a.kind) && isInstant(b.kind)) {
    const Value first = toTimestamp(a, heap), second = toTimestamp(b, heap);
    if (first.failed() || second.failed()) return first.failed() ? first : second;
    return order(std::pair(first.whole, first.size), std::pair(second.whole, second.size));
  }
  const bool ordered = a.kind == b.kind && (a.kind == Kind::boolean || a.kind == Kind::duration);
  return ordered ? order(a.whole, b.whole) : noOverload();
}

bool contains(const Value& list, const Value& item, Heap& heap) {
  return std::ranges::any_of(list.items(),
                             [&](const Value& held) { return equal(held, item, heap); });
}

const Value* lookUp(const Value& map, const Value& key, Heap& heap) {
  const bool named = isText(key.kind);
  if (named) heap.chargeBytes(map.size * (1 + std::size_t{key.size} / 64));
  // From the end, because the last of repeated keys counts.
  for (std::size_t i = 2 * std::size_t{map.size}; i > 0; i -= 2) {
    const Value& held = map.parts[i - 2];
    if (named ? held.size == key.size && isText(held.kind) && held.text() == key.text()
              : equal(held, key, heap)) {
      return &map.parts[i - 1];
    }
  }
  return nullptr;
}

}  // namespace podproof::cel
