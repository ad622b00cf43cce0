#include "engine/ir/limits.hpp"

#include <sys/resource.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <fstream>
#include <utility>

namespace podproof::ir {
namespace {

thread_local const Limits* kept = nullptr;

std::size_t halfOfTheMachine() {
  auto bytes = static_cast<std::size_t>(sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE));
  for (const char* path :
       {"/sys/fs/cgroup/memory.max", "/sys/fs/cgroup/memory/memory.limit_in_bytes"}) {
    if (std::size_t limit = 0; std::ifstream(path) >> limit) bytes = std::min(bytes, limit);
  }
  // The store reserves address space for its whole limit, beside what the table takes.
  if (rlimit limit{}; getrlimit(RLIMIT_AS, &limit) == 0) {
    bytes = std::min<std::size_t>(bytes, limit.rlim_cur / 2);
  }
  return bytes / 2;
}

}  // namespace

std::string_view nameOf(Cutoff cutoff) {
  constexpr std::array<std::string_view, 7> names{"none",      "depth", "time",  "memory",
                                                  "interrupt", "runs",  "states"};
  return names.at(static_cast<std::size_t>(cutoff));
}

Cutoff Limits::expired() const {
  if (interrupted != nullptr && *interrupted) return Cutoff::interrupt;
  return Clock::now() >= deadline ? Cutoff::time : Cutoff::none;
}

std::size_t Limits::bytes() const {
  static const std::size_t usual = halfOfTheMachine();
  return memory != 0 ? memory : usual;
}

Keeping::Keeping(const Limits& limits) : outer_(std::exchange(kept, &limits)) {}
Keeping::~Keeping() { kept = outer_; }

std::size_t bytesInUse() {
  constexpr std::size_t program = std::size_t{48} << 20U;
  std::size_t pages = 0;
  std::ifstream("/proc/self/statm") >> pages >> pages;
  return std::max(pages * static_cast<std::size_t>(sysconf(_SC_PAGESIZE)), program) - program;
}

void checkpoint() {
  if (kept == nullptr) return;
  if (const Cutoff cause = kept->expired(); cause != Cutoff::none) throw CutOff{cause};
  thread_local Limits::Clock::time_point weighed;
  const Limits::Clock::time_point now = Limits::Clock::now();
  if (now - weighed < std::chrono::milliseconds(5)) return;
  weighed = now;
  if (bytesInUse() > kept->bytes()) throw CutOff{Cutoff::memory};
}

}  // namespace podproof::ir
