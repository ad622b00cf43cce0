#include <fmt/core.h>

#include <ostream>

#include "report/audit/groups.hpp"
#include "report/audit/report.hpp"
#include "report/baseline.hpp"
#include "support/text.hpp"

namespace podproof::audit {
namespace {

constexpr std::size_t examplesOfGroup = 3;

class TextReport final : public Report {
 public:
  TextReport(std::ostream& out, TextStyle style)
      : out_(out), style_(style), groups_(style == TextStyle::grouped ? examplesOfGroup : 0) {}

  void add(const Finding& finding) override {
    if (finding.known) return;
    groups_.add(finding);
    if (style_ == TextStyle::grouped || (style_ == TextStyle::live && finding.repeat)) return;
    out_ << nameOf(finding.severity) << ' ' << finding.info().name << ": ";
    for (const std::string& line : linesOf(finding)) out_ << line << '\n';
  }

  void finish(const Outcome& outcome) override {
    if (style_ != TextStyle::grouped && !groups_.all().empty()) out_ << '\n';
    for (const auto& [key, group] : groups_.all()) print(group);
    printSkipped(outcome.skipped);
    out_ << summaryOf(outcome) << '\n';
    if (outcome.changes) out_ << report::changesText(*outcome.changes);
  }

 private:
  void print(const Group& group) {
    const RuleInfo& rule = *group.rule;
    out_ << fmt::format("{} {} ({}): {}\n", nameOf(group.severity), rule.name,
                        counted(group.count, "finding"), rule.statement);
    if (group.examples.empty()) return;
    for (const Finding& example : group.examples) {
      for (const std::string& line : linesOf(example)) out_ << "  " << line << '\n';
    }
    if (const std::uint64_t more = group.count - group.examples.size(); more > 0) {
      out_ << fmt::format("  and {} more; --all shows them\n", withCommas(more));
    }
    out_ << '\n';
  }

  void printSkipped(const std::vector<Skipped>& skipped) {
    std::map<std::pair<bool, std::string>, std::vector<std::string>> byCause;
    for (const auto& [rule, reason, partly] : skipped) {
      byCause[{partly, reason}].emplace_back(rule->name);
    }
    for (const auto& [cause, rules] : byCause) {
      out_ << fmt::format("{}skipped: {}\n  {}\n", cause.first ? "partly " : "", join(rules, ", "),
                          cause.second);
    }
  }

  std::ostream& out_;
  TextStyle style_;
  Groups groups_;
};

}  // namespace

std::string summaryOf(const Outcome& outcome) {
  return fmt::format("{} of {}{}{}: {}, {}, {}", counted(outcome.events, "event"),
                     counted(outcome.pods, "pod"),
                     outcome.release.empty() ? "" : fmt::format(" ({})", outcome.release),
                     outcome.error.empty() ? "" : " before the input broke off",
                     counted(outcome.count(Severity::error), "error"),
                     counted(outcome.count(Severity::warning), "warning"),
                     counted(outcome.count(Severity::note), "note"));
}

std::unique_ptr<Report> textReport(std::ostream& out, TextStyle style) {
  return std::make_unique<TextReport>(out, style);
}

}  // namespace podproof::audit
