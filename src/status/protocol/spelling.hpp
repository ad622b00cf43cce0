// What the two directions of the wire share.
#pragma once

#include "status/protocol/messages.hpp"

namespace podproof::protocol {

constexpr std::array<std::string_view, 10> callNames{
    "reset",     "sync",          "set",  "readiness", "startup",
    "terminate", "removeOrphans", "wake", "periodic",  "reply"};
constexpr std::array<std::string_view, 4> stateNames{"created", "running", "exited", "unknown"};
constexpr std::array<std::string_view, 5> probeNames{"noWorker", "noResult", "unknown", "success",
                                                     "failure"};
constexpr std::array<std::string_view, 4> outcomeNames{"ok", "notFound", "conflict", "error"};
constexpr std::array<std::string_view, 3> verbNames{"get", "patch", "delete"};

constexpr std::array resizeParts{std::pair{"resizeInProgress", &Resize::inProgress},
                                 std::pair{"resizePending", &Resize::pending}};

constexpr bool needsPod(Call::Kind kind) {
  return kind >= Call::Kind::sync && kind <= Call::Kind::terminate;
}
constexpr bool allowsPod(Call::Kind kind) {
  return needsPod(kind) || kind == Call::Kind::periodic || kind == Call::Kind::reply;
}

}  // namespace podproof::protocol
