#include "support/fields/time.hpp"

#include <algorithm>
#include <ctime>

namespace podproof::fields {
namespace {

using namespace std::chrono;

constexpr sys_days firstDay = year(0) / 1 / 1, endDay = year(10000) / 1 / 1;

/// Negative unless there are two digits at `at`, which make at most `most`.
inline int twoDigits(std::string_view text, std::size_t at, unsigned most = 99) {
  const auto tens = static_cast<unsigned>(text[at] - '0');
  const auto ones = static_cast<unsigned>(text[at + 1] - '0');
  return tens < 10 && ones < 10 && tens * 10 + ones <= most ? static_cast<int>(tens * 10 + ones)
                                                            : -1;
}

std::optional<minutes> parseZone(std::string_view zone, bool loose) {
  if (loose && zone.starts_with(' ')) zone.remove_prefix(1);
  if (zone == "Z" || zone == "z" || (loose && zone.empty())) return minutes(0);
  const bool fits = zone.size() == 6 ? zone[3] == ':' : loose && zone.size() == 5;
  if (!fits || (zone[0] != '+' && zone[0] != '-')) return {};
  const int hour = twoDigits(zone, 1, loose ? 99 : 23);
  const int minute = twoDigits(zone, zone.size() - 2, loose ? 99 : 59);
  if ((hour | minute) < 0) return {};
  return minutes((zone[0] == '-' ? -1 : 1) * (hour * 60 + minute));
}

}  // namespace

// Not strptime and timegm: they slow `audit` down, and take February 30 and numbers of one digit.
std::optional<Time> parseTime(std::string_view text, bool loose) {
  constexpr std::size_t secondsEnd = 19;
  if (text.size() < secondsEnd || text[4] != '-' || text[7] != '-' || text[13] != ':' ||
      text[16] != ':' || (text[10] != 'T' && text[10] != 't' && !(loose && text[10] == ' '))) {
    return {};
  }
  const int century = twoDigits(text, 0), years = twoDigits(text, 2);
  const int month = twoDigits(text, 5), day = twoDigits(text, 8);
  const int hour = twoDigits(text, 11, 23), minute = twoDigits(text, 14, 59);
  const int second = twoDigits(text, 17, loose ? 60 : 59);
  const year_month_day date = year(century * 100 + years) / month / day;
  if ((century | years | month | day | hour | minute | second) < 0 || !date.ok()) return {};

  text.remove_prefix(secondsEnd);
  if (text.starts_with('.')) {
    const std::size_t end = std::min(text.size(), text.find_first_not_of("0123456789", 1));
    if (end == 1 && !loose) return {};
    text.remove_prefix(end);
  }
  const std::optional<minutes> zone = parseZone(text, loose);
  if (!zone) return {};
  const Time time = sys_days(date) + seconds(hour * 3600 + minute * 60 + second) - *zone;
  return loose || (time >= firstDay && time < endDay) ? std::optional(time) : std::nullopt;
}

// strftime is slow, so it gets only the years that have no four digits.
std::string printTime(Time time) {
  if (time >= firstDay && time < endDay) {
    const year_month_day date(floor<days>(time));
    const hh_mm_ss clock(time - floor<days>(time));
    std::string text = "0000-00-00T00:00:00Z";
    const auto put = [&](std::size_t last, std::int64_t number) {
      for (; number > 0; number /= 10) text[last--] = static_cast<char>('0' + number % 10);
    };
    put(3, static_cast<int>(date.year()));
    put(6, static_cast<unsigned>(date.month()));
    put(9, static_cast<unsigned>(date.day()));
    put(12, clock.hours().count());
    put(15, clock.minutes().count());
    put(18, clock.seconds().count());
    return text;
  }
  const std::time_t count = time.time_since_epoch().count();
  std::tm parts{};
  gmtime_r(&count, &parts);
  char text[48];
  return {text, std::strftime(text, sizeof text, "%04Y-%m-%dT%H:%M:%SZ", &parts)};
}

}  // namespace podproof::fields
