#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace podproof::kube {

struct JsonFault {
  /// The size of the text if nothing is wrong except that it ends too early.
  std::size_t offset = 0;
  std::string cause;
};

/// The first syntax error. This is slow, and only for text that simdjson has refused or cannot be
/// given: it says that a document is invalid, but not where.
std::optional<JsonFault> findJsonFault(std::string_view text);

}  // namespace podproof::kube
