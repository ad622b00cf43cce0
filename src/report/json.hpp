// Reports for programs. Fields are only ever added; docs/commands.md lists them.
#pragma once

#include <nlohmann/json_fwd.hpp>

#include "report/text.hpp"
#include "results/compare.hpp"
#include "results/sweep.hpp"

namespace podproof::report {

using Json = nlohmann::ordered_json;

/// The fields that every report starts with.
Json header(const model::Cluster& cluster);
void print(const Json& report);
/// `rules` has a run on each side, for each pod.
void print(const compare::Comparison& comparison, const std::vector<check::Run>& rules);
void print(const sweep::Matrix& matrix);

Json storyJson(const check::Story& story);
/// Adds to `states`, `transitions`, `results` and `runs`.
void addRun(Json& report, const check::Run& run, const TracePaths& paths);
/// Adds to `cases`, `covered`, `total`, `mismatches` and `suites`.
void addSuites(Json& report, const std::vector<difftest::SuiteResult>& results);
void addShadow(Json& report, const check::Trace& trace, const difftest::Shadow& shadow);

}  // namespace podproof::report
