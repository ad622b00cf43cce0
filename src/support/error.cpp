#include "support/error.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cctype>
#include <numeric>

#include "support/text.hpp"

namespace podproof {
namespace {

std::size_t editDistance(std::string_view a, std::string_view b) {
  const auto folded = [](char c) { return std::tolower(static_cast<unsigned char>(c)); };
  std::vector<std::size_t> row(b.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (const char letter : a) {
    std::size_t diagonal = row[0]++;
    for (std::size_t j = 1; j < row.size(); ++j) {
      const std::size_t replaced = diagonal + (folded(letter) == folded(b[j - 1]) ? 0 : 1);
      diagonal = row[j];
      row[j] = std::min({replaced, row[j] + 1, row[j - 1] + 1});
    }
  }
  return row.back();
}

}  // namespace

void throwUnknown(std::string_view what, std::string_view given,
                  const std::vector<std::string>& choices) {
  std::string hint;
  std::size_t nearest = std::min<std::size_t>(given.size() / 3, 3) + 1;
  for (const std::string& choice : choices) {
    if (const std::size_t distance = editDistance(given, choice); distance < nearest) {
      nearest = distance;
      hint = fmt::format(" (did you mean '{}'?)", choice);
    }
  }
  throw InputError(fmt::format("unknown {} '{}'{}; valid choices: {}", what, printable(given), hint,
                               join(choices, ", ")));
}

}  // namespace podproof
