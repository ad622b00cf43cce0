// The searches behind the specification take many minutes. So each of its files ends with a seal,
// by which a check can tell without them that the file is what they would give.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace podproof::spec {

/// The same on every machine.
std::uint64_t hashOf(std::string_view text);

/// `content`, and then a comment with a hash of it and of what it was made from.
std::string sealed(const std::string& content, std::string_view sources);

bool isSealed(const std::string& file, std::string_view sources);

}  // namespace podproof::spec
