// The names of the values of a PODPROOF_ENUM.
#pragma once

#include <algorithm>

#include "support/error.hpp"
#include "support/text.hpp"

namespace podproof::model {

template <class Enum>
const std::vector<std::string>& namesOf() {
  static const std::vector<std::string> names = split(valueNames(Enum{}), ',');
  return names;
}

template <class Enum, class = decltype(valueNames(Enum{}))>
const std::string& nameOf(Enum value) {
  return namesOf<Enum>().at(static_cast<std::size_t>(value));
}

/// Throws InputError.
template <class Enum>
Enum valueNamed(std::string_view what, std::string_view name) {
  const std::vector<std::string>& names = namesOf<Enum>();
  const auto found = std::ranges::find(names, name);
  if (found == names.end()) throwUnknown(what, name, names);
  return static_cast<Enum>(found - names.begin());
}

}  // namespace podproof::model
