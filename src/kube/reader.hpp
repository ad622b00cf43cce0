#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "kube/event.hpp"

namespace podproof::fields {
class TapeCursor;
}

namespace podproof::kube {

using fields::TapeCursor;

using EventHandler = std::function<void(const Event&)>;
/// Also gets the whole Pod, which is valid only during the call.
using ObjectHandler = std::function<void(const Event&, const TapeCursor&)>;

struct ReadSummary {
  /// Including BOOKMARK and ERROR events, for which the handler is not called.
  std::uint64_t events = 0;
  /// What the user should know although reading went on, such as a truncated last event.
  std::vector<std::string> notices;
};

/// Reads files, folders and "-" (standard input) in any form of docs/inputs.md, and calls `handle`
/// for each version of a pod as soon as it has arrived. Versions that a relist repeats are passed
/// on. Throws InputError for broken input, and if there is no pod at all.
ReadSummary readEvents(const std::vector<std::string>& paths, const EventHandler& handle);
ReadSummary readObjects(const std::vector<std::string>& paths, const ObjectHandler& handle);

/// The same for the content of one file.
ReadSummary readEventsFromBytes(const std::string& name, std::string_view bytes,
                                const EventHandler& handle);

}  // namespace podproof::kube
