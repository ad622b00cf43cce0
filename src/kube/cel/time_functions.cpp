#include "kube/cel/functions.hpp"
#include "kube/cel/times.hpp"

namespace podproof::cel {
namespace {

enum class Part : std::uint8_t {
  year,
  month,
  dayOfYear,
  dayOfMonth,
  date,
  dayOfWeek,
  hours,
  minutes,
  seconds,
  milliseconds
};

std::int64_t partOf(const Value& timestamp, Part part, std::chrono::minutes zone) {
  namespace chrono = std::chrono;
  const chrono::sys_seconds local(chrono::seconds(timestamp.whole) + zone);
  const auto day = chrono::floor<chrono::days>(local);
  const chrono::year_month_day date(day);
  const chrono::hh_mm_ss clock(local - day);
  switch (part) {
    case Part::year: return static_cast<int>(date.year());
    case Part::month: return static_cast<unsigned>(date.month()) - 1;
    case Part::dayOfYear: return (day - chrono::sys_days(date.year() / 1 / 1)).count();
    case Part::dayOfMonth: return static_cast<unsigned>(date.day()) - 1;
    case Part::date: return static_cast<unsigned>(date.day());
    case Part::dayOfWeek: return chrono::weekday(day).c_encoding();
    case Part::hours: return clock.hours().count();
    case Part::minutes: return clock.minutes().count();
    case Part::seconds: return clock.seconds().count();
    case Part::milliseconds: break;
  }
  return timestamp.size / 1'000'000;
}

template <Part part>
Value inUtc(const Value* operands, Heap&) {
  return integer(partOf(operands[0], part, {}));
}

template <Part part>
Value inZone(const Value* operands, Heap& heap) {
  const std::string_view name = operands[1].text();
  if (const auto zone = parseZone(name)) return integer(partOf(operands[0], part, *zone));
  return heap.failure("not UTC or an offset such as +05:30: ", name.substr(0, 60));
}

template <std::int64_t unit>
Value wholeUnits(const Value* operands, Heap&) {
  return integer(operands[0].whole / unit);
}

Value shifted(const Value& timestamp, Wide nanos) {
  return timestampAt(nanosOf(timestamp) + nanos, timestamp.zone);
}

}  // namespace

std::span<const Definition> timeFunctions() {
  using Operands = const Value*;
  static constexpr Definition table[] = {
      {"timestamp(timestamp) timestamp", unchanged},
      {"timestamp(string) timestamp",
       [](Operands x, Heap& heap) { return toTimestamp(x[0], heap); }},
      {"timestamp(int) timestamp",
       [](Operands x, Heap&) { return timestampAt(Wide{x[0].whole} * nanosPerSecond, 0); }},
      {"duration(duration) duration", unchanged},
      {"duration(string) duration", [](Operands x, Heap& heap) { return toDuration(x[0], heap); }},
      {"int(timestamp) int", wholeUnits<1>},
      {"int(duration) int", wholeUnits<1>},
      {"string(timestamp) string",
       [](Operands x, Heap& heap) { return printTimestamp(x[0], heap); }},
      {"string(duration) string", [](Operands x, Heap& heap) { return printDuration(x[0], heap); }},

      {"+(timestamp, duration) timestamp",
       [](Operands x, Heap&) { return shifted(x[0], x[1].whole); }},
      {"+(duration, timestamp) timestamp",
       [](Operands x, Heap&) { return shifted(x[1], x[0].whole); }},
      {"-(timestamp, duration) timestamp",
       [](Operands x, Heap&) { return shifted(x[0], -Wide{x[1].whole}); }},
      {"-(timestamp, timestamp) duration",
       [](Operands x, Heap&) { return durationOf(nanosOf(x[0]) - nanosOf(x[1])); }},
      {"+(duration, duration) duration",
       [](Operands x, Heap&) { return durationOf(Wide{x[0].whole} + x[1].whole); }},
      {"-(duration, duration) duration",
       [](Operands x, Heap&) { return durationOf(Wide{x[0].whole} - x[1].whole); }},

      {"duration.getHours() int", wholeUnits<3600 * nanosPerSecond>},
      {"duration.getMinutes() int", wholeUnits<60 * nanosPerSecond>},
      {"duration.getSeconds() int", wholeUnits<nanosPerSecond>},
      {"duration.getMilliseconds() int", wholeUnits<1'000'000>},
      {"timestamp.getFullYear() int", inUtc<Part::year>},
      {"timestamp.getFullYear(string) int", inZone<Part::year>},
      {"timestamp.getMonth() int", inUtc<Part::month>},
      {"timestamp.getMonth(string) int", inZone<Part::month>},
      {"timestamp.getDayOfYear() int", inUtc<Part::dayOfYear>},
      {"timestamp.getDayOfYear(string) int", inZone<Part::dayOfYear>},
      {"timestamp.getDayOfMonth() int", inUtc<Part::dayOfMonth>},
      {"timestamp.getDayOfMonth(string) int", inZone<Part::dayOfMonth>},
      {"timestamp.getDate() int", inUtc<Part::date>},
      {"timestamp.getDate(string) int", inZone<Part::date>},
      {"timestamp.getDayOfWeek() int", inUtc<Part::dayOfWeek>},
      {"timestamp.getDayOfWeek(string) int", inZone<Part::dayOfWeek>},
      {"timestamp.getHours() int", inUtc<Part::hours>},
      {"timestamp.getHours(string) int", inZone<Part::hours>},
      {"timestamp.getMinutes() int", inUtc<Part::minutes>},
      {"timestamp.getMinutes(string) int", inZone<Part::minutes>},
      {"timestamp.getSeconds() int", inUtc<Part::seconds>},
      {"timestamp.getSeconds(string) int", inZone<Part::seconds>},
      {"timestamp.getMilliseconds() int", inUtc<Part::milliseconds>},
      {"timestamp.getMilliseconds(string) int", inZone<Part::milliseconds>}};
  return table;
}

}  // namespace podproof::cel
