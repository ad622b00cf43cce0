#include <fmt/core.h>

#include <filesystem>
#include <nlohmann/json.hpp>

#include "cli/limits.hpp"
#include "cli/targets.hpp"
#include "formats/scenario.hpp"
#include "jobs/check/lifecycle.hpp"
#include "model/names.hpp"
#include "report/dot.hpp"
#include "report/json.hpp"
#include "report/text.hpp"
#include "support/child_process.hpp"
#include "support/files.hpp"

namespace podproof::cli {
namespace {

using Mark = graph::Diagram::Mark;

std::vector<check::Job> jobsToDraw(const Arguments& arguments) {
  std::vector<std::string> notes;
  std::vector<Target> targets = targetsFrom(arguments, notes);
  if (targets.empty()) targets = scenarioTargets(arguments, {"lifecycle"});
  printNotes(notes);
  std::vector<check::Job> jobs;
  for (Target& target : targets) {
    model::Bounds& bounds = target.job.config.bounds;
    if (!target.ladder.empty() && !arguments.has("--faults") && !arguments.has("--max-faults"))
      bounds.totalFaults = 1;
    // Most assumptions are about fields that the drawing does not show.
    if (!arguments.has("--property")) {
      target.job.properties = {&model::propertyNamed("no-return-to-pending")};
      for (const model::Property& property : model::propertyTable()) {
        if (property.standing == model::Standing::guarantee)
          target.job.properties.push_back(&property);
      }
    }
    jobs.push_back(target.job);
  }
  return jobs;
}

graph::Diagram::Edge edgeOf(const std::pair<std::string, std::string>& ends,
                            const check::Lifecycle::Change& change, report::Json& json) {
  graph::Diagram::Edge edge{
      ends.first, ends.second, {join({change.actors.begin(), change.actors.end()}, ", ")}};
  std::vector<std::string> breaks;
  for (const model::Property* property : change.breaks) {
    breaks.emplace_back(property->name);
    edge.label.push_back("can break " + breaks.back());
    edge.mark =
        std::max(edge.mark, property->standing == model::Standing::guarantee ? Mark::forbidden
                                                                             : Mark::unexpected);
  }
  json["edges"].push_back({{"from", edge.from},
                           {"to", edge.to},
                           {"actors", change.actors},
                           {"forbidden", edge.mark == Mark::forbidden},
                           {"breaks", breaks}});
  return edge;
}

/// A file that is named like a picture gets that kind of picture, or nothing.
std::string formatFrom(const Arguments& arguments) {
  const std::vector<std::string> formats{"dot", "svg", "png", "pdf"};
  const std::set<std::string> pictures{"svg", "png",  "pdf", "jpg",  "jpeg", "gif",
                                       "bmp", "webp", "tif", "tiff", "eps",  "ps"};
  std::string ending = std::filesystem::path(arguments.text("--out")).extension().string();
  std::ranges::transform(ending.erase(0, 1), ending.begin(),
                         [](unsigned char c) { return std::tolower(c); });
  std::string format = arguments.text("--format", pictures.contains(ending) ? ending : "dot");
  if (std::ranges::count(formats, format) == 0)
    within(arguments.has("--format") ? "--format" : "--out",
           [&] { throwUnknown("format", format, formats); });
  if (pictures.contains(ending) && format != ending)
    throw InputError("--out: a ." + ending + " file cannot hold the format " + format);
  return format;
}

Exit graphCommand(const Arguments& arguments) {
  const std::string out = arguments.text("--out");
  const std::string format = formatFrom(arguments);
  const auto detail = within("--detail", [&] {
    return model::valueNamed<check::Detail>("detail", arguments.text("--detail", "phase"));
  });
  if (arguments.has("--out")) checkWritable(out);
  const std::vector<check::Job> jobs = jobsToDraw(arguments);
  const ir::Limits limits = limitsFrom(arguments);

  check::Lifecycle lifecycle;
  for (const check::Job& job : jobs) {
    const ir::Cutoff cutoff =
        check::addChanges(lifecycle, job, detail, Progress(limits, job.scenario).limits());
    if (cutoff == ir::Cutoff::none) continue;
    std::fputs(fmt::format("podproof: inconclusive ({}): a graph with edges missing is not drawn\n",
                           nameOf(cutoff))
                   .c_str(),
               stderr);
    return Exit::inconclusive;
  }

  graph::Diagram diagram{
      {"What the API shows of a pod on " + arguments.cluster().describe(),
       jobs.front().config.bounds.describe(), reduce::describe(lifecycle.reductions),
       "red: breaks a guarantee; dashed: breaks an assumption"},
      lifecycle.initial};
  report::Json json = report::header(arguments.cluster());
  json.update({{"states", lifecycle.states},
               {"bounds", scenario::toJson(jobs.front().config.bounds)},
               {"reductions", reduce::namesOf(lifecycle.reductions)},
               {"initial", lifecycle.initial},
               {"edges", report::Json::array()}});
  for (const auto& [ends, change] : lifecycle.changes)
    diagram.edges.push_back(edgeOf(ends, change, json));

  std::string drawing = report::toDot(diagram);
  if (format != "dot") {
    drawing = within("--format " + format + " needs Graphviz: dot", [&] {
      return ChildProcess("dot -T" + format, std::chrono::minutes(10)).filter(drawing);
    });
  }
  if (arguments.has("--out")) writeFile(out, drawing);
  if (arguments.has("--json")) report::print(json);
  if (!arguments.has("--out") && !arguments.has("--json")) say(drawing);
  return Exit::fine;
}

const Registration graphRegistration(
    {"graph", "Draw the lifecycle that the API shows, with the forbidden edges marked",
     clusterOptions(targetOptions(limitOptions(
         {{"--format", "dot|svg|png|pdf",
           "The drawing's format (default: by the name of --out, or dot)"},
          {"--detail", "phase|ready|full", "What tells two states apart (default: phase)"},
          {"--out", "FILE", "Write the drawing there"},
          jsonOption()}))),
     graphCommand});

}  // namespace
}  // namespace podproof::cli
