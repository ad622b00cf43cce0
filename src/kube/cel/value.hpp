// What a rule computes with. A value owns nothing: its parts are in a Heap.
#pragma once

#include <cstdint>
#include <memory_resource>
#include <span>
#include <string_view>

#include "kube/cel/limits.hpp"

namespace podproof::cel {

enum class Kind : std::uint8_t {
  null,
  boolean,
  integer,
  natural,
  real,
  string,
  /// A time of the Pod: a string that also serves as a timestamp.
  time,
  timestamp,
  duration,
  type,
  list,
  map,
  optional,
  /// Only values are errors.
  error,
  // Only types are of these kinds. An object's value is a map.
  object,
  dyn,
  /// What an empty list holds.
  unknown,
  /// The T of a function's signature.
  parameter
};

/// As rules spell it.
std::string_view nameOf(Kind kind);

constexpr bool isNumber(Kind kind) { return kind >= Kind::integer && kind <= Kind::real; }
constexpr bool isText(Kind kind) { return kind == Kind::string || kind == Kind::time; }
constexpr bool isInstant(Kind kind) { return kind == Kind::timestamp || kind == Kind::time; }

struct Value {
  Kind kind = Kind::null;
  /// A timestamp's minutes east of UTC.
  std::int16_t zone = 0;
  /// Bytes, items or entries; a timestamp's nanoseconds.
  std::uint32_t size = 0;
  union {
    /// Also a bool, a uint, a timestamp's seconds and a duration's nanoseconds.
    std::int64_t whole = 0;
    double real;
    const char* chars;
    /// In a map, keys and values take turns.
    const Value* parts;
  };

  bool failed() const { return kind == Kind::error; }
  std::uint64_t natural() const { return static_cast<std::uint64_t>(whole); }
  std::string_view text() const { return {chars, size}; }
  std::span<const Value> items() const { return {parts, size}; }
};

inline Value scalar(Kind kind, std::int64_t whole) {
  Value value{kind};
  value.whole = whole;
  return value;
}
inline Value boolean(bool truth) { return scalar(Kind::boolean, truth ? 1 : 0); }
inline Value integer(std::int64_t number) { return scalar(Kind::integer, number); }
inline Value natural(std::uint64_t number) {
  return scalar(Kind::natural, static_cast<std::int64_t>(number));
}
inline Value real(double number) {
  Value value{Kind::real};
  value.real = number;
  return value;
}
/// The text is not copied.
inline Value viewOf(std::string_view text, Kind kind = Kind::string) {
  Value value{kind, 0, static_cast<std::uint32_t>(text.size())};
  value.chars = text.data();
  return value;
}
inline Value failure(std::string_view cause) { return viewOf(cause, Kind::error); }
inline Value composite(Kind kind, const Value* parts, std::size_t size) {
  Value value{kind, 0, static_cast<std::uint32_t>(size)};
  value.parts = parts;
  return value;
}
/// An optional, which is empty for null.
inline Value maybe(const Value* content) { return composite(Kind::optional, content, !!content); }

/// Unlike an error, it cannot be absorbed by `||`.
struct CostExceeded {};

/// Memory that is freed all at once, and the cost that is left.
class Heap {
 public:
  explicit Heap(std::size_t budget = SIZE_MAX) : budget_(budget) {}
  Heap(std::span<std::byte> first, std::size_t budget)
      : memory_(first.data(), first.size()), budget_(budget) {}

  void charge(std::size_t cost) {
    if (cost > budget_) throw CostExceeded();
    budget_ -= cost;
  }
  void chargeBytes(std::size_t bytes) { charge(bytes / limits::bytesPerCost); }

  /// Not initialized.
  Value* values(std::size_t count) {
    charge(count);
    return static_cast<Value*>(memory_.allocate(count * sizeof(Value), alignof(Value)));
  }
  const Value* keep(std::span<const Value> given);
  /// A copy of the two texts, joined.
  Value string(std::string_view first, std::string_view second = {}, Kind kind = Kind::string);
  Value failure(std::string_view cause, std::string_view subject) {
    return string(cause, subject, Kind::error);
  }

 private:
  std::pmr::monotonic_buffer_resource memory_;
  std::size_t budget_;
};

/// Values of different kinds are unequal, except for numbers.
bool equal(const Value& a, const Value& b, Heap& heap);
/// The int -1, 0 or 1, or an error.
Value compare(const Value& a, const Value& b, Heap& heap);
bool contains(const Value& list, const Value& item, Heap& heap);
/// Null if the map has no such key.
const Value* lookUp(const Value& map, const Value& key, Heap& heap);

inline Value noOverload() { return failure("no such overload: a value has an unexpected type"); }

}  // namespace podproof::cel
