// From a manifest, a scenario and the options that adjust them, to jobs for the checker.
#pragma once

#include <cstdio>

#include "bridge/manifest.hpp"
#include "cli/command.hpp"
#include "jobs/check/check.hpp"

namespace podproof::cli {

struct Target {
  check::Job job;
  /// For a manifest: ever wider bounds, and the first that answer what was asked.
  std::vector<model::Bounds> ladder;
  std::size_t needed = 0;
  /// Empty for a scenario.
  bridge::Workload workload;
};

/// MANIFEST, --scenario, --property, --faults, --max-faults, --restarts and the reductions.
std::vector<Option> targetOptions(const std::vector<Option>& others);

/// Empty if neither a manifest nor a scenario is given. `notes` receives what the user should know.
std::vector<Target> targetsFrom(const Arguments& arguments, std::vector<std::string>& notes);
/// The targets of built-in scenarios, adjusted by the options.
std::vector<Target> scenarioTargets(const Arguments& arguments,
                                    const std::vector<std::string>& names);

void printNotes(const std::vector<std::string>& notes, std::FILE* stream = stderr);

}  // namespace podproof::cli
