#pragma once

#include <array>
#include <cstdint>
#include <iosfwd>
#include <memory>
#include <string>
#include <vector>

#include "jobs/audit/auditor.hpp"

namespace podproof::audit {

/// What is known when the input has ended.
struct Outcome {
  std::uint64_t events = 0;
  std::uint64_t pods = 0;
  /// The number of findings, by severity.
  std::array<std::uint64_t, 3> findings{};
  /// Empty if none was given.
  std::string release;
  std::vector<Skipped> skipped;
  std::vector<std::string> notices;
  /// Why reading stopped early; empty if it did not.
  std::string error;

  /// "9 events of 1 pod: 1 error, 0 warnings, 0 notes".
  std::string summary() const;
  std::uint64_t count(Severity severity) const {
    return findings[static_cast<std::size_t>(severity)];
  }
};

/// One format. None of them keeps all findings: a stream can be endless.
class Report {
 public:
  virtual ~Report() = default;
  virtual void add(const Finding& finding) = 0;
  virtual void finish(const Outcome& outcome) = 0;
};

enum class TextStyle : std::uint8_t {
  /// At the end, the first few findings of each rule.
  grouped,
  /// As they come, each rule once for each pod; at the end, their numbers.
  live,
  /// As they come, all of them.
  everything
};

std::unique_ptr<Report> textReport(std::ostream& out, TextStyle style);
std::unique_ptr<Report> jsonReport(std::ostream& out);
/// A test case for each rule that is not ignored. It fails if a finding is as grave as `failOn`.
std::unique_ptr<Report> junitReport(std::ostream& out, RuleSet ignored,
                                    std::optional<Severity> failOn);

}  // namespace podproof::audit
