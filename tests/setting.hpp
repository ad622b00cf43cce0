#pragma once

#include <cstdlib>
#include <string>

namespace podproof::test {

/// A number from the environment, with which a quick test becomes a long run.
inline unsigned setting(const char* name, unsigned otherwise) {
  const char* text = std::getenv(name);  // NOLINT(concurrency-mt-unsafe)
  return text != nullptr ? static_cast<unsigned>(std::stoul(text)) : otherwise;
}

/// `.ci/run thorough` sets it.
inline bool isThorough() { return setting("PODPROOF_THOROUGH", 0) != 0; }

}  // namespace podproof::test
