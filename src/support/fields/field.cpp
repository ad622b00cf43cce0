#include "support/fields/field.hpp"

#include <charconv>
#include <cmath>
#include <cstdlib>

namespace podproof::fields {

std::optional<bool> parseFlag(std::string_view text) {
  using Words = std::initializer_list<std::string_view>;
  const auto among = [&](Words words) { return std::ranges::find(words, text) != words.end(); };
  if (among({"true", "True", "TRUE", "yes", "Yes", "YES", "y", "Y", "on", "On", "ON"})) return true;
  if (among({"false", "False", "FALSE", "no", "No", "NO", "n", "N", "off", "Off", "OFF"}))
    return false;
  return {};
}

std::optional<std::int64_t> parseWhole(const std::string& text, bool loose) {
  const char* first = text.c_str();
  std::int64_t whole = 0;
  if (!loose) {
    const auto [end, error] = std::from_chars(first, first + text.size(), whole);
    return error == std::errc() && *end == '\0' ? std::optional(whole) : std::nullopt;
  }
  char* end = nullptr;
  const auto readAll = [&] {
    return end != first && text.find_first_not_of(" \t\r\n", end - first) == std::string::npos;
  };
  whole = std::strtoll(first, &end, 0);
  if (readAll()) return whole;
  const double number = std::strtod(first, &end);
  if (!readAll() || number != std::floor(number)) return {};
  return static_cast<std::int64_t>(std::clamp(number, -9e18, 9e18));
}

std::string listChoices(Names names) {
  std::string list;
  for (const std::string_view& name : names) {
    if (!list.empty()) list += &name == &names.back() ? " or " : ", ";
    list += name;
  }
  return list;
}

}  // namespace podproof::fields
