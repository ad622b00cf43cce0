#pragma once

#include <cstdint>
#include <string>

namespace podproof::kube {

/// Seconds since 1970. 0 means "not given", which is also how runtimes spell "never started".
using Time = std::int64_t;

/// "2025-09-14T10:00:00Z".
std::string formatTime(Time time);

}  // namespace podproof::kube
