#pragma once

#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

namespace podproof {

/// Bad usage or input. The message names the place and the cause; the program exits with 2.
class InputError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// Throws "unknown <what> '<given>'", with the nearest of the choices and then all of them.
[[noreturn]] void throwUnknown(std::string_view what, std::string_view given,
                               const std::vector<std::string>& choices);

/// Runs `work`, and puts `place` in front of any InputError from it.
template <class Work>
auto within(const std::string& place, Work work) {
  try {
    return work();
  } catch (const InputError& error) {
    throw InputError(place + ": " + error.what());
  }
}

/// The row of a table whose `name` is `given`.
template <class Table>
const auto& findByName(const Table& table, std::string_view what, std::string_view given) {
  std::vector<std::string> choices;
  for (const auto& row : table) {
    if (row.name == given) return row;
    choices.emplace_back(row.name);
  }
  throwUnknown(what, given, choices);
}

}  // namespace podproof
