#include "kube/cel/functions.hpp"

#include <algorithm>

#include "kube/cel/schema.hpp"
#include "kube/cel/times.hpp"

namespace podproof::cel {

Overload::Overload(std::string_view signature, Body body) : signature(signature), body(body) {
  std::string_view text = signature;
  const std::string_view head = text.substr(0, text.find('('));
  isMethod = head.find('.') != std::string_view::npos && !head.starts_with("optional.") &&
             !head.starts_with("sets.");
  if (isMethod) {
    parameters.push_back(parseType(text));
    text.remove_prefix(1);
  }
  name = text.substr(0, text.find('('));
  text.remove_prefix(name.size() + 1);
  while (!text.starts_with(')')) {
    parameters.push_back(parseType(text));
    if (text.starts_with(", ")) text.remove_prefix(2);
  }
  text.remove_prefix(2);
  result = parseType(text);
}

const std::vector<Overload>& allOverloads() {
  static const std::vector<Overload> table = [] {
    std::vector<Overload> all;
    // Times first, so that int() takes a time of the Pod as a timestamp.
    for (const auto part :
         {timeFunctions(), numberFunctions(), stringFunctions(), collectionFunctions()}) {
      for (const auto& [signature, body] : part) all.emplace_back(signature, body);
    }
    return all;
  }();
  return table;
}

Value dispatch(std::span<const Overload* const> overloads, std::span<Value> operands, Heap& heap) {
  for (const Overload* overload : overloads) {
    if (!std::ranges::equal(operands, overload->parameters, fits, &Value::kind, &Type::kind))
      continue;
    for (std::size_t i = 0; i < operands.size(); ++i) {
      Value& operand = operands[i];
      if (!isText(operand.kind)) continue;
      heap.chargeBytes(operand.size);
      if (overload->parameters[i].kind == Kind::timestamp) operand = toTimestamp(operand, heap);
      if (operand.failed()) return operand;
    }
    return overload->body(operands.data(), heap);
  }
  return noOverload();
}

}  // namespace podproof::cel
