// Records of symbolic values. A record lists its members with PODPROOF_FIELDS; a member is a Sym,
// another record, or a vector of records.
#pragma once

#include <span>
#include <string_view>

#include "engine/ir/symbolic.hpp"

#define PODPROOF_FIELDS(...)                                   \
  static constexpr std::string_view fieldNames = #__VA_ARGS__; \
  template <class Visit>                                       \
  void eachField(Visit&& visit) {                              \
    [&](auto&... field) { (visit(field), ...); }(__VA_ARGS__); \
  }

/// An enumeration whose values have names.
#define PODPROOF_ENUM(Name, ...)                  \
  enum class Name : std::uint8_t { __VA_ARGS__ }; \
  constexpr std::string_view valueNames(Name) { return #__VA_ARGS__; }

namespace podproof::ir {

/// Calls `visit` with each Sym in `item`, in a fixed order.
template <class Item, class Visit>
void eachTerm(Item& item, Visit&& visit) {
  if constexpr (std::is_base_of_v<Term, Item>) {
    visit(item);
  } else if constexpr (requires { item.begin(); }) {
    for (auto& element : item) eachTerm(element, visit);
  } else {
    item.eachField([&](auto& field) { eachTerm(field, visit); });
  }
}

template <class Item>
std::vector<NodeId> flatten(const Item& item) {
  std::vector<NodeId> ids;
  eachTerm(const_cast<Item&>(item), [&](const Term& term) { ids.push_back(term.id()); });
  return ids;
}

/// Fills `item` from the front of `values`, and returns the rest.
template <class Item>
std::span<const Value> fill(Item& item, std::span<const Value> values) {
  std::size_t next = 0;
  eachTerm(item, [&](Term& term) { term = Term(values[next++]); });
  return values.subspan(next);
}

/// Sets every term to 0.
template <class Item>
void clear(Item& item) {
  eachTerm(item, [](Term& term) { term = Term(); });
}

template <class Item>
Item cleared(Item item) {
  clear(item);
  return item;
}

template <class Item>
Bool same(const Item& a, const Item& b) {
  const std::vector<NodeId> left = flatten(a);
  const std::vector<NodeId> right = flatten(b);
  Bool all = true;
  for (std::size_t i = 0; i < left.size(); ++i) {
    all = all && Count(Term(left[i])) == Count(Term(right[i]));
  }
  return all;
}

}  // namespace podproof::ir
