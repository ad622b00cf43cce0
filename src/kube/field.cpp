#include "kube/field.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <limits>

#include "kube/limits.hpp"
#include "support/error.hpp"
#include "support/text.hpp"

namespace podproof::kube {

using simdjson::SUCCESS;

std::optional<Field> Field::find(std::string_view key) const {
  simdjson::dom::element member;
  if (value_[key].get(member) != SUCCESS || member.is_null()) return {};
  return Field(member, key, this);
}

std::string_view Field::textOf(std::string_view key) const {
  std::string_view member;
  return value_[key].get(member) == SUCCESS ? member : std::string_view();
}

std::string Field::scalarAsText() const {
  if (std::int64_t whole = 0; value_.get(whole) == SUCCESS) return std::to_string(whole);
  if (double number = 0; value_.get(number) == SUCCESS) return fmt::format("{}", number);
  if (bool truth = false; value_.get(truth) == SUCCESS) return truth ? "true" : "false";
  refuse("a string");
}

int Field::integer() const {
  double number = 0;
  if (std::string_view string; value_.get(string) == SUCCESS) {
    const char* last = string.data() + string.size();
    const auto [end, error] = std::from_chars(string.data(), last, number);
    if (error != std::errc() || end != last) refuse("a whole number");
  } else if (value_.get(number) != SUCCESS) {
    refuse("a whole number");
  }
  if (number != std::floor(number)) refuse("a whole number");
  // Only durations can be larger, and 68 years is as good as for ever.
  constexpr double most = std::numeric_limits<int>::max();
  return static_cast<int>(std::clamp(number, -most - 1, most));
}

bool Field::boolean() const {
  if (bool truth = false; value_.get(truth) == SUCCESS) return truth;
  if (std::string_view string; value_.get(string) == SUCCESS) {
    if (string == "true" || string == "True" || string == "TRUE") return true;
    if (string == "false" || string == "False" || string == "FALSE") return false;
  }
  refuse("true or false");
}

Time Field::time() const {
  if (std::string_view string; value_.get(string) == SUCCESS) {
    if (const std::optional<Time> parsed = parseTime(string)) return *parsed;
  }
  refuse("a time such as 2025-09-14T10:00:00Z");
}

void Field::refuse(std::string_view expected) const {
  constexpr std::size_t shown = 60;
  const std::string found = isObject()  ? "an object"
                            : isArray() ? "a list"
                                        : "'" + printable(text().substr(0, shown)) + "'";
  throw InputError(fmt::format("{}: expected {}, found {}", printable(path()), expected, found));
}

std::string Field::path() const {
  std::string above = parent_ != nullptr ? parent_->path() : "";
  if (!above.empty() && !is("[]")) above += '.';
  return above.append(key_);
}

std::size_t Field::checkedSize() const {
  simdjson::dom::array elements;
  if (value_.get(elements) != SUCCESS) refuse("a list");
  if (elements.size() > limits::listEntries) {
    throw InputError(fmt::format("{}: longer than the limit of {} entries", printable(path()),
                                 withCommas(limits::listEntries)));
  }
  return elements.size();
}

}  // namespace podproof::kube
