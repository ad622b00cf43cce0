#include "ir/limits.hpp"

#include <array>

namespace podproof::ir {

std::string_view nameOf(Cutoff cutoff) {
  constexpr std::array<std::string_view, 6> names{"none",   "depth",     "time",
                                                  "memory", "interrupt", "runs"};
  return names.at(static_cast<std::size_t>(cutoff));
}

Cutoff Limits::expired() const {
  if (interrupted != nullptr && *interrupted) return Cutoff::interrupt;
  return Clock::now() >= deadline ? Cutoff::time : Cutoff::none;
}

}  // namespace podproof::ir
