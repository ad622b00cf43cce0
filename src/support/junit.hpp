#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace podproof {

/// All text is plain; `details` may have many lines.
struct JunitCase {
  enum class Status : std::uint8_t { passed, failed, error, skipped };

  std::string className;
  std::string name;
  Status status = Status::passed;
  std::string message;
  std::string details;
  /// What a case that did not pass has to say beside its failure.
  std::string output;
};

std::string toJunit(const std::string& suite, const std::vector<JunitCase>& cases);

}  // namespace podproof
