// Timestamps and durations as text. Each function gives an error value for what is invalid.
#pragma once

#include <chrono>
#include <optional>

#include "kube/cel/value.hpp"

namespace podproof::cel {

/// Nanoseconds. Those of the year 9999 do not fit in 64 bits.
__extension__ using Wide = __int128;
constexpr std::int64_t nanosPerSecond = 1'000'000'000;

inline Wide nanosOf(const Value& timestamp) {
  return Wide{timestamp.whole} * nanosPerSecond + timestamp.size;
}
Value timestampAt(Wide nanos, std::int16_t zone);
Value durationOf(Wide nanos);

/// From RFC 3339. A timestamp stays as it is.
Value toTimestamp(const Value& given, Heap& heap);
/// From "1h30m", "-1.5s" and the like.
Value toDuration(const Value& text, Heap& heap);
/// "UTC" or "+05:30".
std::optional<std::chrono::minutes> parseZone(std::string_view zone);

Value printTimestamp(const Value& timestamp, Heap& heap);
Value printDuration(const Value& duration, Heap& heap);

}  // namespace podproof::cel
