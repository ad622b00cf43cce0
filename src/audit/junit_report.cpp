#include <fmt/core.h>

#include <algorithm>
#include <ostream>

#include "audit/groups.hpp"
#include "audit/report.hpp"
#include "support/text.hpp"

namespace podproof::audit {
namespace {

constexpr std::size_t examplesOfGroup = 100;

std::string describe(const Group& group) {
  std::string text = counted(group.count, nameOf(group.severity)) + "\n";
  for (const Finding& example : group.examples) {
    for (const std::string& line : linesOf(example)) text += xmlEscaped(line) + "\n";
  }
  return text;
}

class JunitReport final : public Report {
 public:
  JunitReport(std::ostream& out, RuleSet ignored, std::optional<Severity> failOn)
      : out_(out), ignored_(ignored), failOn_(failOn) {}

  void add(const Finding& finding) override { groups_.add(finding); }

  void finish(const Outcome& outcome) override {
    for (const RuleInfo& rule : ruleTable()) {
      if (!ignored_.has(rule.id)) addCase(rule.name, resultOf(rule, outcome.skipped));
    }
    const bool broken = !outcome.error.empty();
    if (broken) addCase("input", fmt::format("<error message=\"{}\"/>", xmlEscaped(outcome.error)));
    out_
        << "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites>\n"
        << fmt::format(
               R"(<testsuite name="podproof audit" tests="{}" failures="{}" errors="{}" skipped="{}">)",
               tests_, failures_, broken ? 1 : 0, skips_)
        << '\n'
        << cases_ << "</testsuite>\n</testsuites>\n";
  }

 private:
  void addCase(std::string_view name, const std::string& result) {
    ++tests_;
    cases_ +=
        fmt::format("<testcase classname=\"audit\" name=\"{}\">{}</testcase>\n", name, result);
  }

  std::string resultOf(const RuleInfo& rule, const std::vector<Skipped>& skipped) {
    std::string grave;
    std::string mild;
    for (const auto& [key, group] : groups_.all()) {
      if (group.rule == rule.id)
        (failOn_ && group.severity >= *failOn_ ? grave : mild) += describe(group);
    }
    std::string result;
    const auto skip = std::ranges::find(skipped, rule.id, &Skipped::rule);
    if (!grave.empty()) {
      ++failures_;
      result =
          fmt::format("<failure message=\"{}\">{}</failure>", xmlEscaped(rule.statement), grave);
    } else if (mild.empty() && skip != skipped.end()) {
      ++skips_;
      result = fmt::format("<skipped message=\"{}\"/>", xmlEscaped(skip->reason));
    }
    return mild.empty() ? result : fmt::format("{}<system-out>{}</system-out>", result, mild);
  }

  std::ostream& out_;
  RuleSet ignored_;
  std::optional<Severity> failOn_;
  Groups groups_{examplesOfGroup};
  std::string cases_;
  int tests_ = 0;
  int failures_ = 0;
  int skips_ = 0;
};

}  // namespace

std::unique_ptr<Report> junitReport(std::ostream& out, RuleSet ignored,
                                    std::optional<Severity> failOn) {
  return std::make_unique<JunitReport>(out, ignored, failOn);
}

}  // namespace podproof::audit
