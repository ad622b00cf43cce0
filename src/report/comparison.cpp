#include "report/comparison.hpp"

#include <fmt/core.h>

#include "model/names.hpp"
#include "model/releases/neighbours.hpp"
#include "report/text.hpp"

namespace podproof::report {
namespace {

using Lines = std::vector<std::string>;

std::string indented(const Lines& lines, const std::string& indent) {
  std::string text;
  for (const std::string& line : lines) text += indent + printable(line) + "\n";
  return text;
}

/// The switches that differ, and are behind no listed difference.
Lines silentSwitches(const compare::Comparison& comparison) {
  std::vector<model::Switch> silent =
      model::switchesBetween(comparison.sides[0], comparison.sides[1]);
  for (const compare::Difference& difference : comparison.differences) {
    for (const model::Switch which : difference.switches) std::erase(silent, which);
  }
  Lines names;
  for (const model::Switch which : silent) names.emplace_back(model::infoOf(which).name);
  return names;
}

}  // namespace

Lines scopeLines(const compare::Comparison& comparison) {
  Lines lines;
  for (const compare::Subject& subject : comparison.subjects) {
    lines.push_back(fmt::format("{}: {}", subject.name, subject.config.pod.describe()));
    lines.push_back(fmt::format(
        "  {}: {}", subject.config.bounds.describe(),
        subject.states > 0 ? counted(subject.states, "state") : cutoffText(comparison.cutoff)));
    if (subject.unfinished) lines.push_back("  not finished: " + subject.unfinished->describe());
  }
  lines.push_back("views of the status: " + join(comparison.views, ", "));
  lines.push_back(reduce::describe(comparison.reductions));
  return lines;
}

std::string headline(const compare::Difference& difference) {
  std::vector<std::string> alternatives;
  for (const auto& faults : difference.faults)
    alternatives.push_back(join(check::namesOf(faults), " and "));
  std::string needs = join(alternatives, " or ");
  if (alternatives.size() > 3) needs = "one of " + counted(alternatives.size(), "fault");
  return fmt::format("Only on {}: {}{} (view: {})", difference.config.cluster.describe(),
                     join(difference.phases, " -> "), needs.empty() ? "" : ", with " + needs,
                     difference.viewName);
}

Lines causeLines(const compare::Difference& difference) {
  Lines lines{"pod: " + difference.config.pod.describe(),
              fmt::format("view: {}", difference.viewMeaning)};
  if (!difference.explained) {
    lines.emplace_back("the search for its faults and switches was not finished");
    return lines;
  }
  Lines alternatives;
  for (const auto& faults : difference.faults)
    alternatives.push_back(faults.empty() ? "no fault" : join(check::namesOf(faults), " and "));
  lines.push_back("needs: " + join(alternatives, ", or "));
  for (const model::Switch which : difference.switches)
    lines.push_back("switch: " + switchText(which, difference.config.cluster.has(which)));
  return lines;
}

Lines conclusionLines(const compare::Comparison& comparison) {
  Lines lines;
  if (!comparison.differences.empty()) {
    lines.push_back(counted(comparison.differences.size(), "difference") +
                    " within these bounds. Both sides can show each sequence up to its last "
                    "status, and only one can add that.");
  }
  if (comparison.unlisted > 0) {
    lines.push_back(fmt::format("Not listed: {} more, like those above or beyond --limit.",
                                withCommas(comparison.unlisted)));
  }
  if (!comparison.finished()) {
    lines.push_back(fmt::format("Inconclusive ({}): not every pod was compared to the end.",
                                cutoffText(comparison.cutoff)));
  } else if (comparison.differences.empty()) {
    lines.emplace_back(
        "No difference within these bounds: each side can show every sequence of statuses that the "
        "other can.");
  }
  if (const Lines silent = silentSwitches(comparison); !silent.empty() && comparison.finished())
    lines.push_back("Switches that differ, and are not named above: " + join(silent, ", ") + ".");
  return lines;
}

std::string comparisonText(const compare::Comparison& comparison) {
  std::string text =
      fmt::format("{} against {}\n{}", comparison.sides[0].describe(),
                  comparison.sides[1].describe(), indented(scopeLines(comparison), "  "));
  std::size_t number = 0;
  for (const compare::Difference& difference : comparison.differences) {
    Lines statuses = difference.statuses;
    for (std::string& status : statuses)
      status.insert(0, &status == &statuses.back() ? "> " : "  ");
    text += fmt::format("\n{}. {}\n{}{}", ++number, printable(headline(difference)),
                        indented(statuses, "     "), indented(causeLines(difference), "   "));
  }
  return text + "\n" + indented(conclusionLines(comparison), "");
}

std::string rulesText(const std::vector<check::Run>& runs) {
  std::string text;
  for (std::size_t first = 0; first < runs.size(); first += 2) {
    text += "\nRules for " + printable(runs[first].job.config.pod.describe()) + "\n";
    for (std::size_t i = 0; i < runs[first].results.size(); ++i) {
      text += fmt::format("  {}\n", runs[first].results[i].property->name);
      for (const check::Run& run : {runs[first], runs[first + 1]}) {
        text +=
            fmt::format("    {}: {} ({})\n", run.job.config.cluster.describe(),
                        verdictText(run.results[i], run.cutoff), run.results[i].bounds.inShort());
      }
    }
  }
  return text.empty() ? "" : text + "`check --rules` shows the steps that break a rule.\n";
}

}  // namespace podproof::report
