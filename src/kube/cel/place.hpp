#pragma once

#include <optional>
#include <string_view>

namespace podproof::cel {

/// From 1. Columns count characters.
struct Place {
  std::size_t line, column;
};

Place placeOf(std::string_view text, std::size_t offset);

/// Where the byte `offset` of a rule is in its file, whose line `keyLine` has the key `rule`. YAML
/// may have folded or quoted it. Empty for an alias, or after an escape that hides a character.
std::optional<Place> placeInFile(std::string_view file, int keyLine, std::string_view rule,
                                 std::size_t offset);

}  // namespace podproof::cel
