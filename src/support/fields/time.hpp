#pragma once

#include <chrono>
#include <optional>
#include <string>
#include <string_view>

namespace podproof::fields {

using Time = std::chrono::sys_seconds;

/// Reads RFC 3339, and drops any fraction of a second. `loose` adds what YAML libraries write: a
/// space before the time or the zone, no zone, a zone without a colon, and a leap second.
std::optional<Time> parseTime(std::string_view text, bool loose = false);

/// "2026-01-02T03:04:05Z".
std::string printTime(Time time);

}  // namespace podproof::fields
