#include "status/time.hpp"

#include <algorithm>
#include <array>
#include <cctype>
#include <cstdio>

namespace podproof::status {
namespace {

using namespace std::chrono;

bool isDigit(char c) { return c >= '0' && c <= '9'; }

/// In `shape`, a 9 stands for any digit.
bool fits(std::string_view text, std::string_view shape) {
  return std::ranges::equal(text, shape, [](char c, char wanted) {
    return wanted == '9' ? isDigit(c) : std::toupper(static_cast<unsigned char>(c)) == wanted;
  });
}

int numberAt(std::string_view text, std::size_t at, std::size_t digits = 2) {
  int value = 0;
  for (const char digit : text.substr(at, digits)) value = value * 10 + (digit - '0');
  return value;
}

std::optional<minutes> parseHoursAndMinutes(std::string_view text) {
  if (numberAt(text, 0) > 23 || numberAt(text, 3) > 59) return {};
  return hours(numberAt(text, 0)) + minutes(numberAt(text, 3));
}

std::optional<minutes> parseOffset(std::string_view text) {
  if (text.size() > 1 && text[0] == '.' && isDigit(text[1])) {
    text.remove_prefix(std::min(text.find_first_not_of("0123456789", 1), text.size()));
  }
  if (fits(text, "Z")) return minutes(0);
  if (!fits(text, "+99:99") && !fits(text, "-99:99")) return {};
  const auto size = parseHoursAndMinutes(text.substr(1));
  if (size && text[0] == '-') return -*size;
  return size;
}

}  // namespace

std::optional<Time> parseTime(std::string_view text) {
  constexpr std::string_view shape = "9999-99-99T99:99:99";
  if (!fits(text.substr(0, shape.size()), shape)) return {};
  const year_month_day date = year(numberAt(text, 0, 4)) / numberAt(text, 5) / numberAt(text, 8);
  const auto timeOfDay = parseHoursAndMinutes(text.substr(11));
  const seconds second(numberAt(text, 17));
  const auto offset = parseOffset(text.substr(shape.size()));
  if (!date.ok() || !timeOfDay || second.count() > 59 || !offset) return {};
  const Time time = sys_days(date) + *timeOfDay + second - *offset;
  const bool printable = time >= sys_days(year(0) / 1 / 1) && time < sys_days(year(10000) / 1 / 1);
  return printable ? std::optional(time) : std::nullopt;
}

std::string printTime(Time time) {
  const sys_days midnight = floor<days>(time);
  const year_month_day date(midnight);
  const auto second = static_cast<int>((time - midnight).count());
  std::array<char, 48> text{};
  std::snprintf(text.data(), text.size(), "%04d-%02u-%02uT%02d:%02d:%02dZ",
                static_cast<int>(date.year()), static_cast<unsigned>(date.month()),
                static_cast<unsigned>(date.day()), second / 3600, second / 60 % 60, second % 60);
  return text.data();
}

}  // namespace podproof::status
