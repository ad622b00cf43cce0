#include "kube/cel/place.hpp"

#include <algorithm>

namespace podproof::cel {
namespace {

bool isBlank(char c) { return c == ' ' || c == '\t' || c == '\r' || c == '\n'; }

/// Follows the rule through the file from `at`. Only blanks, quotes and escapes may differ.
std::optional<std::size_t> align(std::string_view file, std::size_t at, std::string_view rule,
                                 std::size_t offset) {
  std::size_t found = at;
  for (std::size_t i = 0; i < rule.size(); ++i) {
    if (isBlank(rule[i])) continue;
    for (; at < file.size() && file[at] != rule[i]; ++at) {
      const bool escaped = file[at] == '\\' || (at > 0 && file[at - 1] == '\\');
      if (!isBlank(file[at]) && file[at] != '\'' && !escaped) return {};
    }
    if (at++ == file.size()) return {};
    if (i <= offset) found = i == offset ? at - 1 : at;
  }
  return found;
}

}  // namespace

Place placeOf(std::string_view text, std::size_t offset) {
  Place place{1, 1};
  for (const char c : text.substr(0, offset)) {
    if (c == '\n') {
      place = {place.line + 1, 1};
    } else if ((static_cast<unsigned char>(c) & 0xC0U) != 0x80) {
      ++place.column;
    }
  }
  return place;
}

std::optional<Place> placeInFile(std::string_view file, int keyLine, std::string_view rule,
                                 std::size_t offset) {
  std::size_t at = 0;
  for (int line = 1; line < keyLine && at < file.size(); ++at) line += file[at] == '\n' ? 1 : 0;
  at = file.find(':', file.find("rule", at));
  const auto first = std::ranges::find_if_not(rule, isBlank);
  if (first == rule.end()) return {};
  for (; (at = file.find(*first, at)) != std::string_view::npos; ++at) {
    if (const auto found = align(file, at, rule, offset)) return placeOf(file, *found);
  }
  return {};
}

}  // namespace podproof::cel
