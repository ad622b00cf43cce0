#include <algorithm>
#include <ostream>

#include "report/audit/groups.hpp"
#include "report/audit/report.hpp"
#include "support/junit.hpp"
#include "support/text.hpp"

namespace podproof::audit {
namespace {

constexpr std::size_t examplesOfCase = 100;

std::string describe(const Group& group) {
  std::string text = counted(group.count, nameOf(group.severity)) + "\n";
  for (const Finding& example : group.examples) {
    for (const std::string& line : linesOf(example)) text += line + "\n";
  }
  return text;
}

class JunitReport final : public Report {
 public:
  JunitReport(std::ostream& out, std::vector<const RuleInfo*> rules, std::optional<Severity> failOn)
      : out_(out), rules_(std::move(rules)), failOn_(failOn) {}

  void add(const Finding& finding) override {
    if (!finding.known) groups_.add(finding);
  }

  void finish(const Outcome& outcome) override {
    std::vector<JunitCase> cases;
    cases.reserve(rules_.size() + 1);
    for (const RuleInfo* rule : rules_) cases.push_back(caseOf(*rule, outcome.skipped));
    if (!outcome.error.empty())
      cases.push_back({"audit", "input", JunitCase::Status::error, outcome.error});
    out_ << toJunit("podproof audit", cases);
  }

 private:
  JunitCase caseOf(const RuleInfo& rule, const std::vector<Skipped>& skipped) const {
    JunitCase test{"audit", std::string(rule.name)};
    for (const auto& [key, group] : groups_.all()) {
      if (group.rule == &rule)
        (failOn_ && group.severity >= *failOn_ ? test.details : test.output) += describe(group);
    }
    const auto skip = std::ranges::find(skipped, &rule, &Skipped::rule);
    if (!test.details.empty()) {
      test.status = JunitCase::Status::failed;
      test.message = rule.statement;
    } else if (test.output.empty() && skip != skipped.end()) {
      test.status = JunitCase::Status::skipped;
      test.message = skip->reason;
    }
    return test;
  }

  std::ostream& out_;
  std::vector<const RuleInfo*> rules_;
  std::optional<Severity> failOn_;
  Groups groups_{examplesOfCase};
};

}  // namespace

std::unique_ptr<Report> junitReport(std::ostream& out, std::vector<const RuleInfo*> rules,
                                    std::optional<Severity> failOn) {
  return std::make_unique<JunitReport>(out, std::move(rules), failOn);
}

}  // namespace podproof::audit
