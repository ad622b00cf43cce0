#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace podproof::kube {

/// Seconds since 1970. 0 means "not given", which is also how runtimes spell "never started".
using Time = std::int64_t;

/// Reads RFC 3339, and the looser forms that YAML libraries write. Drops fractions of a second.
std::optional<Time> parseTime(std::string_view text);

/// "2025-09-14T10:00:00Z".
std::string formatTime(Time time);

}  // namespace podproof::kube
