#include "kube/time.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <chrono>

namespace podproof::kube {
namespace {

constexpr Time secondsPerDay = 86400;

/// -1 unless there are two digits at `at`.
inline int twoDigits(std::string_view text, std::size_t at) {
  const auto tens = static_cast<unsigned>(text[at] - '0');
  const auto ones = static_cast<unsigned>(text[at + 1] - '0');
  return tens < 10 && ones < 10 ? static_cast<int>(tens * 10 + ones) : -1;
}

std::optional<int> secondsEastOfUtc(std::string_view zone) {
  if (zone.starts_with(' ')) zone.remove_prefix(1);
  if (zone.empty() || zone == "Z" || zone == "z") return 0;
  if (zone[0] != '+' && zone[0] != '-') return {};
  if (zone.size() != 5 && (zone.size() != 6 || zone[3] != ':')) return {};
  const int hours = twoDigits(zone, 1);
  const int minutes = twoDigits(zone, zone.size() - 2);
  if (hours < 0 || minutes < 0) return {};
  return (zone[0] == '-' ? -60 : 60) * (hours * 60 + minutes);
}

}  // namespace

std::optional<Time> parseTime(std::string_view text) {
  constexpr std::size_t secondsEnd = 19;
  if (text.size() < secondsEnd || text[4] != '-' || text[7] != '-' || text[13] != ':' ||
      text[16] != ':' || (text[10] != 'T' && text[10] != 't' && text[10] != ' ')) {
    return {};
  }
  const int century = twoDigits(text, 0);
  const int year = twoDigits(text, 2);
  const int month = twoDigits(text, 5);
  const int day = twoDigits(text, 8);
  const int hour = twoDigits(text, 11);
  const int minute = twoDigits(text, 14);
  const int second = twoDigits(text, 17);
  if ((century | year | month | day | hour | minute | second) < 0) return {};
  const std::chrono::year_month_day date = std::chrono::year(century * 100 + year) / month / day;
  if (!date.ok() || hour > 23 || minute > 59 || second > 60) return {};

  text.remove_prefix(secondsEnd);
  if (text.starts_with('.')) {
    text.remove_prefix(std::min(text.size(), text.find_first_not_of("0123456789", 1)));
  }
  const std::optional<int> offset = secondsEastOfUtc(text);
  if (!offset) return {};
  const Time days = std::chrono::sys_days(date).time_since_epoch().count();
  // Go's zero time, in the year 1, also means "not given".
  return std::max<Time>(0, days * secondsPerDay + hour * 3600 + minute * 60 + second - *offset);
}

std::string formatTime(Time time) {
  const std::chrono::year_month_day date{
      std::chrono::sys_days(std::chrono::days(time / secondsPerDay))};
  const Time second = time % secondsPerDay;
  return fmt::format("{:04}-{:02}-{:02}T{:02}:{:02}:{:02}Z", static_cast<int>(date.year()),
                     static_cast<unsigned>(date.month()), static_cast<unsigned>(date.day()),
                     second / 3600, second / 60 % 60, second % 60);
}

}  // namespace podproof::kube
