// The functions and operators whose operands are all evaluated first.
#pragma once

#include "kube/cel/type.hpp"

namespace podproof::cel {

constexpr std::size_t mostOperands = 4;

/// Its operands are of the kinds that its signature names, and none is an error.
using Body = Value (*)(const Value* operands, Heap& heap);

struct Overload {
  /// As in "size(string) int", or "list<T>.first() optional<T>" for a method.
  Overload(std::string_view signature, Body body);

  std::string_view signature;
  std::string_view name;
  bool isMethod = false;
  std::vector<Type> parameters;
  Type result;
  Body body;
};

/// Of those with one name, the first that fits counts.
const std::vector<Overload>& allOverloads();

struct Definition {
  const char* signature;
  Body body;
};

std::span<const Definition> numberFunctions();
std::span<const Definition> stringFunctions();
std::span<const Definition> timeFunctions();
std::span<const Definition> collectionFunctions();

inline Value unchanged(const Value* operands, Heap&) { return operands[0]; }

/// Whether a value or a type of the kind `given` can stand for a parameter.
constexpr bool fits(Kind given, Kind parameter) {
  return given == parameter || parameter == Kind::dyn || parameter == Kind::parameter ||
         (given == Kind::time && (parameter == Kind::string || parameter == Kind::timestamp));
}

/// Calls the first of them that fits. `operands` may be changed.
Value dispatch(std::span<const Overload* const> overloads, std::span<Value> operands, Heap& heap);

}  // namespace podproof::cel
