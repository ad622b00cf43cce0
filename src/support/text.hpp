#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace podproof {

/// Text that is safe for a terminal: control characters, characters that reorder text and bytes
/// that are not UTF-8 become visible escapes.
std::string printable(std::string_view text);

/// `printable`, with the characters that XML and HTML reserve as entities.
std::string xmlEscaped(std::string_view text);

std::string join(const std::vector<std::string>& parts, std::string_view separator);

/// Splits at every separator, trims blanks and drops empty parts.
std::vector<std::string> split(std::string_view text, char separator);

/// 1234567 as "1,234,567".
std::string withCommas(std::uint64_t number);

/// "1 step", "2 steps".
std::string counted(std::uint64_t number, std::string_view noun);

}  // namespace podproof
