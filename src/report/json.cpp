#include "report/json.hpp"

#include <cstdio>
#include <nlohmann/json.hpp>

#include "check/itf.hpp"
#include "model/names.hpp"
#include "scenario/scenario.hpp"

namespace podproof::report {
namespace {

void increase(Json& report, const char* key, std::size_t amount) {
  report[key] = report.value(key, std::size_t{0}) + amount;
}

}  // namespace

Json header(const model::Cluster& cluster) {
  return {{"version", 1},
          {"kubelet", cluster.kubelet().name()},
          {"controlPlane", cluster.controlPlane().name()},
          {"set", cluster.settings()}};
}

void print(const Json& report) {
  // ASCII only, so that no control character of a user's text reaches a terminal.
  std::puts(report.dump(2, ' ', true, Json::error_handler_t::replace).c_str());
}

Json storyJson(const check::Story& story) {
  Json scenes = Json::array();
  for (const check::Scene& scene : story.scenes) scenes.push_back(check::toJson(scene));
  return scenes;
}

void addRun(Json& report, const check::Run& run, const TracePaths& paths) {
  const model::Config& config = run.job.config;
  increase(report, "states", run.states);
  increase(report, "transitions", run.transitions);
  for (std::size_t i = 0; i < run.results.size(); ++i) {
    const check::Result& result = run.results[i];
    Json json{{"scenario", run.job.scenario},
              {"property", result.property->name},
              {"standing", nameOf(result.property->standing)},
              {"verdict", model::nameOf(result.verdict)},
              {"pod", config.pod.describe()},
              {"bounds", scenario::toJson(result.bounds)}};
    if (result.clearTo) json["depth"] = *result.clearTo;
    if (result.trace) {
      json["steps"] = result.trace->path.actions.size();
      if (result.trace->path.loop) json["loop"] = *result.trace->path.loop;
      if (!paths[i].empty()) json["trace"] = paths[i];
      json["path"] = storyJson(check::tell(*result.trace->model, result.trace->path));
    }
    report["results"].push_back(std::move(json));
  }

  Json json{{"scenario", run.job.scenario},
            {"pod", config.pod.describe()},
            {"bounds", scenario::toJson(config.bounds)},
            {"states", run.states},
            {"transitions", run.transitions},
            {"ignoredFields", run.ignoredFields}};
  if (run.cutoff != ir::Cutoff::none) json["stoppedBy"] = nameOf(run.cutoff);
  if (run.unfinished) json["unfinishedBounds"] = scenario::toJson(*run.unfinished);
  if (run.neverFired) json["neverFired"] = *run.neverFired;
  report["runs"].push_back(std::move(json));
}

void addSuites(Json& report, const std::vector<difftest::SuiteResult>& results) {
  report.update({{"cases", 0},
                 {"covered", 0},
                 {"total", 0},
                 {"mismatches", Json::array()},
                 {"suites", Json::array()}});
  for (const difftest::SuiteResult& result : results) {
    increase(report, "cases", result.cases);
    increase(report, "covered", result.covered);
    increase(report, "total", result.total);
    Json suite{{"name", result.name},
               {"modelStates", result.modelStates},
               {"managerStates", result.managerStates},
               {"cases", result.cases},
               {"calls", result.calls},
               {"covered", result.covered},
               {"total", result.total}};
    if (result.cutoff != ir::Cutoff::none)
      report["stoppedBy"] = suite["stoppedBy"] = nameOf(result.cutoff);
    report["suites"].push_back(std::move(suite));
    if (!result.mismatch) continue;
    const auto& [field, expected, actual] = result.mismatch->difference;
    report["mismatches"].push_back({{"suite", result.name},
                                    {"field", field},
                                    {"expected", expected},
                                    {"actual", actual},
                                    {"calls", result.mismatch->calls},
                                    {"lines", result.mismatch->lines}});
  }
}

void addShadow(Json& report, const check::Trace& trace, const difftest::Shadow& shadow) {
  report.update({{"scenario", trace.scenario},
                 {"property", trace.property->name},
                 {"cases", 1},
                 {"covered", shadow.calls},
                 {"total", shadow.calls},
                 {"mismatches", Json::array()},
                 {"steps", Json::array()}});
  for (const difftest::ShadowStep& step : shadow.steps) {
    report["steps"].push_back({{"step", step.number},
                               {"text", step.text},
                               {"calls", step.calls},
                               {"release", {{"cache", step.cache[0]}, {"api", step.api[0]}}},
                               {"subject", {{"cache", step.cache[1]}, {"api", step.api[1]}}}});
  }
  if (!shadow.mistake) return;
  const difftest::ShadowStep& step = shadow.steps[*shadow.mistake];
  report["mismatches"].push_back({{"field", "status"},
                                  {"expected", trace.property->meaning},
                                  {"actual", step.api[1]},
                                  {"step", step.number}});
}

}  // namespace podproof::report
