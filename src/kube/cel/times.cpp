#include "kube/cel/times.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>

#include "support/fields/time.hpp"

namespace podproof::cel {
namespace {

std::string_view takeDigits(std::string_view& text) {
  const std::string_view digits = text.substr(0, text.find_first_not_of("0123456789"));
  text.remove_prefix(digits.size());
  return digits;
}

bool take(std::string_view& text, std::string_view start) {
  if (!text.starts_with(start)) return false;
  text.remove_prefix(start.size());
  return true;
}

/// The digits after a point, times `unit`, rounded down.
std::int64_t fractionOf(std::string_view digits, std::int64_t unit) {
  std::int64_t part = 0;
  for (std::size_t i = digits.size(); i-- > 0;) part = (part + (digits[i] - '0') * unit) / 10;
  return part;
}

/// 0 if there is none.
std::int64_t takeUnit(std::string_view& text) {
  constexpr std::pair<std::string_view, std::int64_t> units[] = {{"ns", 1},
                                                                 {"us", 1000},
                                                                 {"\u00b5s", 1000},
                                                                 {"\u03bcs", 1000},
                                                                 {"ms", 1'000'000},
                                                                 {"s", nanosPerSecond},
                                                                 {"m", 60 * nanosPerSecond},
                                                                 {"h", 3600 * nanosPerSecond}};
  for (const auto& [name, nanos] : units) {
    if (take(text, name)) return nanos;
  }
  return 0;
}

}  // namespace

Value timestampAt(Wide nanos, std::int16_t zone) {
  using namespace std::chrono;
  constexpr sys_seconds first = sys_days(year(1) / 1 / 1), end = sys_days(year(10000) / 1 / 1);
  const Wide since = nanos - Wide{first.time_since_epoch().count()} * nanosPerSecond;
  if (since < 0 || since >= Wide{(end - first).count()} * nanosPerSecond)
    return failure("timestamp overflow");
  Value timestamp = scalar(Kind::timestamp, static_cast<std::int64_t>(since / nanosPerSecond) +
                                                first.time_since_epoch().count());
  timestamp.size = static_cast<std::uint32_t>(since % nanosPerSecond);
  timestamp.zone = zone;
  return timestamp;
}

Value durationOf(Wide nanos) {
  if (nanos < INT64_MIN || nanos > INT64_MAX) return failure("duration overflow");
  return scalar(Kind::duration, static_cast<std::int64_t>(nanos));
}

Value toTimestamp(const Value& given, Heap& heap) {
  if (given.kind == Kind::timestamp) return given;
  std::string_view text = given.text();
  const std::optional<fields::Time> time = fields::parseTime(text);
  if (!time || text[10] != 'T' || text.back() == 'z')
    return heap.failure("not a time such as 2026-01-02T03:04:05Z: ", text.substr(0, 60));
  text.remove_prefix(std::string_view("2026-01-02T03:04:05").size());
  const std::int64_t nanos = take(text, ".") ? fractionOf(takeDigits(text), nanosPerSecond) : 0;
  const auto zone = parseZone(text).value_or(std::chrono::minutes(0));
  return timestampAt(Wide{time->time_since_epoch().count()} * nanosPerSecond + nanos,
                     static_cast<std::int16_t>(zone.count()));
}

Value toDuration(const Value& given, Heap& heap) {
  std::string_view text = given.text();
  const bool negative = !take(text, "+") && take(text, "-");
  if (text == "0") return durationOf(0);
  Wide sum = 0;
  do {
    const std::string_view whole = takeDigits(text);
    const std::string_view fraction = take(text, ".") ? takeDigits(text) : "";
    const std::int64_t unit = takeUnit(text);
    if (unit == 0 || (whole.empty() && fraction.empty()))
      return heap.failure("not a duration such as 1h30m or 2.5s: ", given.text().substr(0, 60));
    std::uint64_t count = whole.empty() ? 0 : UINT64_MAX;
    std::from_chars(whole.begin(), whole.end(), count);
    sum += Wide{count} * unit + fractionOf(fraction, unit);
  } while (!text.empty() && sum <= UINT64_MAX);
  return durationOf(negative ? -sum : sum);
}

std::optional<std::chrono::minutes> parseZone(std::string_view zone) {
  if (zone == "UTC" || zone.empty()) return std::chrono::minutes(0);
  const bool west = !take(zone, "+") && take(zone, "-");
  const auto number = [&] {
    const std::string_view digits = takeDigits(zone);
    int value = INT32_MAX;
    std::from_chars(digits.begin(), digits.end(), value);
    return value;
  };
  const int hours = number();
  if (!take(zone, ":")) return {};
  const int minutes = number();
  if (!zone.empty() || hours > 23 || minutes > 59) return {};
  return std::chrono::minutes((west ? -1 : 1) * (hours * 60 + minutes));
}

Value printTimestamp(const Value& timestamp, Heap& heap) {
  const std::chrono::seconds local(timestamp.whole + timestamp.zone * 60);
  std::string text = fields::printTime(fields::Time(local));
  text.pop_back();
  if (timestamp.size != 0) {
    text += fmt::format(".{:09}", timestamp.size);
    text.resize(text.find_last_not_of('0') + 1);
  }
  if (timestamp.zone == 0) return heap.string(text, "Z");
  const int minutes = std::abs(timestamp.zone);
  return heap.string(text, fmt::format("{}{:02}:{:02}", timestamp.zone < 0 ? '-' : '+',
                                       minutes / 60, minutes % 60));
}

Value printDuration(const Value& duration, Heap& heap) {
  const auto [seconds, nanos] = std::div(duration.whole, nanosPerSecond);
  const double sum = static_cast<double>(seconds) + static_cast<double>(nanos) / nanosPerSecond;
  char text[48];
  return heap.string({text, std::to_chars(text, std::end(text), sum, std::chars_format::fixed).ptr},
                     "s");
}

}  // namespace podproof::cel
