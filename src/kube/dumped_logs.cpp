#include <algorithm>

#include "kube/streams.hpp"

namespace podproof::kube {

std::uint64_t skipLog(Input& input) {
  std::uint64_t lines = 0;
  const auto drop = [&](std::size_t count) {
    lines +=
        static_cast<std::uint64_t>(std::ranges::count(input.buffered().substr(0, count), '\n'));
    input.consume(count);
  };
  // A log need not end with a line break, so its mark can stand anywhere.
  for (const std::string_view wanted : {logEnd, std::string_view("\n")}) {
    while (input.buffered().find(wanted) == npos) {
      drop(input.buffered().size() - std::min(input.buffered().size(), wanted.size()));
      if (input.readMore()) continue;
      drop(input.buffered().size());
      return lines;
    }
    drop(input.buffered().find(wanted) + wanted.size());
  }
  return lines;
}

}  // namespace podproof::kube
