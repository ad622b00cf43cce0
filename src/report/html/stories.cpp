#include "report/html/stories.hpp"

#include <fmt/core.h>

#include <utility>

#include "model/names.hpp"
#include "report/comparison.hpp"
#include "report/html/diagram.hpp"
#include "report/text.hpp"

namespace podproof::html {
namespace {

Markup section(const std::string& title, const Markup& content, bool open) {
  return element("details", open ? Markup::Attributes{{"open", ""}} : Markup::Attributes{},
                 element("summary", title) + content);
}

Markup traceSection(const check::Run& run, const check::Result& result, bool open) {
  std::vector<std::string> notes = report::diagnosisLines(result);
  notes.insert(notes.begin(),
               {std::string(result.property->meaning), "With " + result.bounds.describe() + "."});
  return section(
      fmt::format("{}: {}", result.property->name, report::verdictText(result, run.cutoff)),
      lines(notes) + diagram(check::tell(*result.trace->model, result.trace->path),
                             result.verdict == check::Verdict::violated),
      open);
}

Markup runSection(const check::Run& run) {
  const model::Config& config = run.job.config;
  std::vector<std::string> scope{"pod: " + config.pod.describe(),
                                 "bounds: " + config.bounds.describe()};
  scope.push_back(reduce::describe(run.reductions()));
  if (run.unfinished) scope.push_back("not finished: " + run.unfinished->describe());
  if (!run.ignoredFields.empty())
    scope.push_back("fields that the model ignores: " + join(run.ignoredFields, ", "));
  Markup rows;
  Markup traces;
  bool first = true;
  for (const check::Result& result : run.results) {
    rows += element("tr", element("td", model::nameOf(result.property->standing)) +
                              element("td", result.property->name) +
                              element("td", {{"class", model::nameOf(result.verdict)}},
                                      report::verdictText(result, run.cutoff)) +
                              element("td", result.bounds.inShort()));
    if (result.trace) traces += traceSection(run, result, std::exchange(first, false));
  }
  return element("h2", run.job.scenario + " on " + config.cluster.describe()) + lines(scope) +
         element("table", rows) + traces;
}

}  // namespace

std::string storiesPage(const std::string& title, const std::vector<TitledStory>& stories) {
  Markup body;
  for (const TitledStory& each : stories)
    body += section(each.title, lines(each.notes) + diagram(each.story), &each == &stories.front());
  return page(title, body);
}

std::string checkPage(const std::vector<check::Run>& runs, const std::vector<std::string>& notes) {
  Markup body = lines(notes);
  for (const check::Run& run : runs) body += runSection(run);
  return page("podproof check", body);
}

std::string comparePage(const compare::Comparison& comparison) {
  Markup body = lines(report::scopeLines(comparison));
  for (const compare::Difference& difference : comparison.differences) {
    const std::vector<std::string> statuses = difference.statuses;
    Markup sequence;
    for (std::size_t i = 0; i < statuses.size(); ++i)
      sequence += element("li", withChanges(statuses[i], statuses[i == 0 ? 0 : i - 1]));
    body += section(report::headline(difference),
                    element("ol", {{"class", "sequence"}}, sequence) +
                        lines(report::causeLines(difference)) + diagram(difference.story),
                    &difference == &comparison.differences.front());
  }
  return page(comparison.sides[0].describe() + " against " + comparison.sides[1].describe(),
              body + lines(report::conclusionLines(comparison)));
}

}  // namespace podproof::html
