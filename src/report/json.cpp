#include "report/json.hpp"

#include <cstdio>
#include <nlohmann/json.hpp>

#include "formats/itf.hpp"
#include "formats/scenario.hpp"
#include "model/names.hpp"
#include "model/releases/neighbours.hpp"
#include "report/outlook.hpp"
#include "report/pods.hpp"

namespace podproof::report {
namespace {

void increase(Json& report, const char* key, std::size_t amount) {
  report[key] = report.value(key, std::size_t{0}) + amount;
}

Json clusterJson(const model::Cluster& cluster) {
  return {{"kubelet", cluster.kubelet().name()},
          {"controlPlane", cluster.controlPlane().name()},
          {"featureGates", cluster.gates()},
          {"set", cluster.settings()}};
}

Json switchesJson(const std::vector<model::Switch>& switches, const model::Cluster& cluster) {
  Json list = Json::array();
  for (const model::Switch which : switches) {
    const model::SwitchInfo& info = model::infoOf(which);
    list.push_back({{"name", info.name}, {"on", cluster.has(which)}});
    if (info.pullRequest != 0) list.back()["pullRequest"] = info.pullRequest;
  }
  return list;
}

Json diagnosisJson(const check::Diagnosis& diagnosis) {
  Json json = Json::object();
  if (diagnosis.race)
    json["race"] = {{"first", diagnosis.race->first + 1}, {"second", diagnosis.race->second + 1}};
  if (diagnosis.faults) json["faults"] = check::namesOf(*diagnosis.faults);
  if (diagnosis.fixed) {
    json["holdsOn"] = clusterJson(*diagnosis.fixed);
    json["fixedBy"] = diagnosis.fixedByRelease ? "release" : "switches";
    if (!diagnosis.switches.empty())
      json["switches"] = switchesJson(diagnosis.switches, *diagnosis.fixed);
  }
  if (diagnosis.cutoff != ir::Cutoff::none) json["stoppedBy"] = nameOf(diagnosis.cutoff);
  return json;
}

Json differenceJson(const compare::Difference& difference) {
  Json json{{"only", difference.side == 0 ? "a" : "b"},
            {"view", difference.viewName},
            {"pod", difference.config.pod.describe()},
            {"statuses", difference.statuses}};
  if (!difference.explained) return json;
  for (const auto& faults : difference.faults) json["faults"].push_back(check::namesOf(faults));
  json["switches"] = switchesJson(difference.switches, difference.config.cluster);
  json["path"] = storyJson(difference.story);
  return json;
}

Json mismatchJson(const std::string& suite, const difftest::Mismatch& mismatch) {
  const auto& [field, expected, actual] = mismatch.difference;
  const difftest::Judgement judgement = mismatch.judgement.value_or(difftest::Judgement());
  Json json{{"suite", suite},          {"call", mismatch.call},
            {"field", field},          {"expected", expected},
            {"actual", actual},        {"transitions", mismatch.transitions},
            {"calls", mismatch.calls}, {"lines", mismatch.lines},
            {"breaks", Json::array()}, {"breaksNoOther", judgement.complete},
            {"paths", Json::object()}};
  for (const check::Result& broken : judgement.breaks) {
    const std::string name(broken.property->name);
    json["breaks"].push_back(name);
    if (broken.trace)
      json["paths"][name] = storyJson(check::tell(*broken.trace->model, broken.trace->path));
  }
  return json;
}

}  // namespace

Json header(const model::Cluster& cluster) {
  Json json{{"version", 1}};
  json.update(clusterJson(cluster));
  return json;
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
    json["reductions"] = reduce::namesOf(result.reductions);
    if (result.clearTo) json["depth"] = *result.clearTo;
    if (result.trace) {
      json["steps"] = result.trace->path.actions.size();
      json["shortest"] = result.shortest;
      if (result.trace->path.loop) json["loop"] = *result.trace->path.loop;
      if (!paths[i].empty()) json["trace"] = paths[i];
      json["path"] = storyJson(check::tell(*result.trace->model, result.trace->path));
    }
    addBreach(json, result);
    if (result.diagnosis) json["diagnosis"] = diagnosisJson(*result.diagnosis);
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
  addOutlook(json, run);
  report["runs"].push_back(std::move(json));
}

void print(const compare::Comparison& comparison, const std::vector<check::Run>& rules) {
  Json report{{"version", 1},
              {"a", clusterJson(comparison.sides[0])},
              {"b", clusterJson(comparison.sides[1])},
              {"verdict", comparison.verdict()},
              {"pods", Json::array()},
              {"differences", Json::array()},
              {"unlisted", comparison.unlisted},
              {"reductions", reduce::namesOf(comparison.reductions)}};
  for (const compare::Subject& subject : comparison.subjects) {
    report["pods"].push_back({{"name", subject.name},
                              {"pod", subject.config.pod.describe()},
                              {"bounds", scenario::toJson(subject.config.bounds)},
                              {"states", subject.states},
                              {"finished", subject.finished}});
  }
  for (const compare::Difference& difference : comparison.differences)
    report["differences"].push_back(differenceJson(difference));
  if (comparison.cutoff != ir::Cutoff::none) report["stoppedBy"] = nameOf(comparison.cutoff);
  for (std::size_t i = 0; i < rules.size(); ++i) {
    Json part = header(rules[i].job.config.cluster);
    addRun(part, rules[i], TracePaths(rules[i].results.size()));
    for (Json& result : part["results"]) {
      result["side"] = i % 2 == 0 ? "a" : "b";
      report["rules"].push_back(std::move(result));
    }
  }
  print(report);
}

void print(const sweep::Matrix& matrix) {
  Json results = Json::array();
  for (const auto& [place, cell] : matrix.cells) {
    results.push_back({{"release", matrix.plan.releases[place.first].front()},
                       {"property", matrix.plan.properties[place.second]},
                       {"verdict", model::nameOf(cell.verdict)}});
    if (cell.steps)
      results.back().update({{"pod", cell.pod}, {"steps", *cell.steps}, {"faults", cell.faults}});
  }
  print({{"version", 1},
         {"shard", matrix.shard.index},
         {"shards", matrix.shard.count},
         {"pods", matrix.plan.pods},
         {"releases", matrix.plan.releases},
         {"properties", matrix.plan.properties},
         {"reductions", reduce::namesOf(matrix.reductions)},
         {"results", results}});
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
               {"total", result.total},
               {"untried", result.untried}};
    if (result.cutoff != ir::Cutoff::none)
      report["stoppedBy"] = suite["stoppedBy"] = nameOf(result.cutoff);
    report["suites"].push_back(std::move(suite));
    for (const difftest::Mismatch& mismatch : result.mismatches)
      report["mismatches"].push_back(mismatchJson(result.name, mismatch));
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
  if (shadow.silent) {
    report["mismatches"].push_back({{"field", "request"},
                                    {"expected", "patch"},
                                    {"actual", "absent"},
                                    {"step", 0},
                                    {"breaks", Json::array()}});
  }
  if (!shadow.mistake) return;
  const difftest::ShadowStep& step = shadow.steps[*shadow.mistake];
  report["mismatches"].push_back({{"field", "status"},
                                  {"expected", trace.property->meaning},
                                  {"actual", step.api[1]},
                                  {"step", step.number},
                                  {"breaks", Json::array({trace.property->name})}});
}

}  // namespace podproof::report
