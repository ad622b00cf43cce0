#include <charconv>
#include <cmath>

#include "kube/cel/functions.hpp"

namespace podproof::cel {
namespace {

Value checked(bool overflows, std::int64_t number) {
  return overflows ? failure("integer overflow") : integer(number);
}
Value checked(bool overflows, std::uint64_t number) {
  return overflows ? failure("unsigned integer overflow") : natural(number);
}

template <class Number, char operation>
Value arithmetic(const Value* operands, Heap&) {
  const auto a = static_cast<Number>(operands[0].whole), b = static_cast<Number>(operands[1].whole);
  Number result = 0;
  bool overflows = false;
  if constexpr (operation == '+') {
    overflows = __builtin_add_overflow(a, b, &result);
  } else if constexpr (operation == '-') {
    overflows = __builtin_sub_overflow(a, b, &result);
  } else if constexpr (operation == '*') {
    overflows = __builtin_mul_overflow(a, b, &result);
  } else {
    if (b == 0) return failure(operation == '/' ? "division by zero" : "modulus by zero");
    overflows =
        std::is_signed_v<Number> && operands[0].whole == INT64_MIN && operands[1].whole == -1;
    if (!overflows) result = operation == '/' ? a / b : a % b;
  }
  return checked(overflows, result);
}

Value negated(const Value* operands, Heap& heap) {
  const Value both[] = {integer(0), operands[0]};
  return arithmetic<std::int64_t, '-'>(both, heap);
}

Value realToInteger(const Value* operands, Heap&) {
  const bool inRange = std::abs(operands[0].real) < 0x1p63;
  return checked(!inRange, inRange ? static_cast<std::int64_t>(operands[0].real) : 0);
}

Value realToNatural(const Value* operands, Heap&) {
  const bool inRange = operands[0].real >= 0 && operands[0].real < 0x1p64;
  return checked(!inRange, inRange ? static_cast<std::uint64_t>(operands[0].real) : 0);
}

template <class Number, Value (*make)(Number)>
Value parsed(const Value* operands, Heap& heap) {
  std::string_view text = operands[0].text();
  if (std::is_signed_v<Number> && text.starts_with('+') && !text.starts_with("+-"))
    text.remove_prefix(1);
  Number number{};
  const auto [end, error] = std::from_chars(text.begin(), text.end(), number);
  if (error == std::errc() && end == text.end()) return make(number);
  return heap.failure("not a number of that type: ", operands[0].text().substr(0, 60));
}

Value parsedBool(const Value* operands, Heap& heap) {
  const std::string_view text = operands[0].text();
  for (const std::string_view yes : {"1", "t", "T", "true", "True", "TRUE"}) {
    if (text == yes) return boolean(true);
  }
  for (const std::string_view no : {"0", "f", "F", "false", "False", "FALSE"}) {
    if (text == no) return boolean(false);
  }
  return heap.failure("not a bool: ", text.substr(0, 60));
}

Value printedReal(const Value* operands, Heap& heap) {
  const double number = operands[0].real;
  if (std::isnan(number)) return viewOf("NaN");
  if (std::isinf(number)) return viewOf(number < 0 ? "-Inf" : "+Inf");
  char text[32];
  return heap.string(
      {text, std::to_chars(text, std::end(text), number, std::chars_format::general).ptr});
}

}  // namespace

std::span<const Definition> numberFunctions() {
  using std::int64_t, std::uint64_t;
  using Operands = const Value*;
  static constexpr Definition table[] = {
      {"!(bool) bool", [](Operands x, Heap&) { return boolean(x[0].whole == 0); }},
      {"-(int) int", negated},
      {"+(int, int) int", arithmetic<int64_t, '+'>},
      {"-(int, int) int", arithmetic<int64_t, '-'>},
      {"*(int, int) int", arithmetic<int64_t, '*'>},
      {"/(int, int) int", arithmetic<int64_t, '/'>},
      {"%(int, int) int", arithmetic<int64_t, '%'>},
      {"+(uint, uint) uint", arithmetic<uint64_t, '+'>},
      {"-(uint, uint) uint", arithmetic<uint64_t, '-'>},
      {"*(uint, uint) uint", arithmetic<uint64_t, '*'>},
      {"/(uint, uint) uint", arithmetic<uint64_t, '/'>},
      {"%(uint, uint) uint", arithmetic<uint64_t, '%'>},
      {"-(double) double", [](Operands x, Heap&) { return real(-x[0].real); }},
      {"+(double, double) double", [](Operands x, Heap&) { return real(x[0].real + x[1].real); }},
      {"-(double, double) double", [](Operands x, Heap&) { return real(x[0].real - x[1].real); }},
      {"*(double, double) double", [](Operands x, Heap&) { return real(x[0].real * x[1].real); }},
      {"/(double, double) double", [](Operands x, Heap&) { return real(x[0].real / x[1].real); }},

      {"bool(bool) bool", unchanged},
      {"bool(string) bool", parsedBool},
      {"int(int) int", unchanged},
      {"int(uint) int", [](Operands x, Heap&) { return checked(x[0].whole < 0, x[0].whole); }},
      {"int(double) int", realToInteger},
      {"int(string) int", parsed<int64_t, integer>},
      {"uint(uint) uint", unchanged},
      {"uint(int) uint", [](Operands x, Heap&) { return checked(x[0].whole < 0, x[0].natural()); }},
      {"uint(double) uint", realToNatural},
      {"uint(string) uint", parsed<uint64_t, natural>},
      {"double(double) double", unchanged},
      {"double(int) double",
       [](Operands x, Heap&) { return real(static_cast<double>(x[0].whole)); }},
      {"double(uint) double",
       [](Operands x, Heap&) { return real(static_cast<double>(x[0].natural())); }},
      {"double(string) double", parsed<double, real>},
      {"string(bool) string",
       [](Operands x, Heap&) { return viewOf(x[0].whole != 0 ? "true" : "false"); }},
      {"string(int) string",
       [](Operands x, Heap& heap) { return heap.string(std::to_string(x[0].whole)); }},
      {"string(uint) string",
       [](Operands x, Heap& heap) { return heap.string(std::to_string(x[0].natural())); }},
      {"string(double) string", printedReal}};
  return table;
}

}  // namespace podproof::cel
