#pragma once

#include <cstdint>
#include <iosfwd>
#include <memory>
#include <string>
#include <vector>

#include "results/audit.hpp"

namespace podproof::audit {

/// "9 events of 1 pod: 1 error, 0 warnings, 0 notes".
std::string summaryOf(const Outcome& outcome);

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
/// A test case for each of the rules. It fails if a finding is as grave as `failOn`.
std::unique_ptr<Report> junitReport(std::ostream& out, std::vector<const RuleInfo*> rules,
                                    std::optional<Severity> failOn);

}  // namespace podproof::audit
