#pragma once

#include "podproof/pod.hpp"

namespace podproof::status {

/// Reads RFC 3339, and drops any fraction of a second.
std::optional<Time> parseTime(std::string_view text);

/// "2026-01-02T03:04:05Z".
std::string printTime(Time time);

}  // namespace podproof::status
