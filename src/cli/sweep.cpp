#include <algorithm>
#include <filesystem>

#include "cli/limits.hpp"
#include "cli/targets.hpp"
#include "jobs/sweep/sweep.hpp"
#include "report/json.hpp"
#include "report/sweep.hpp"
#include "support/error.hpp"
#include "support/text.hpp"

namespace podproof::cli {
namespace {

bool isReportOfShard(const std::string& path) {
  // A pipe can be read only once.
  if (std::error_code unreadable; !std::filesystem::is_regular_file(path, unreadable)) return false;
  return std::ranges::any_of(kube::readDocuments(path), [](const kube::Value& document) {
    return document.find("shards") && !document.find("kind");
  });
}

std::vector<check::Job> jobsToSweep(const Arguments& arguments) {
  for (const std::string& path : arguments.all("MANIFEST")) {
    if (isReportOfShard(path))
      throw InputError(printable(path) + ": is a shard's report; to join those, add --merge");
  }
  std::vector<std::string> notes;
  std::vector<Target> targets = targetsFrom(arguments, notes);
  printNotes(notes);
  const bool byDefault = targets.empty();
  if (byDefault) targets = scenarioTargets(arguments, {"lifecycle"});

  std::vector<check::Job> jobs;
  for (Target& target : targets) {
    check::Job& job = jobs.emplace_back(std::move(target.job));
    // No widening: the shards must agree on the bounds, however fast their machines are.
    if (!target.ladder.empty()) job.config.bounds = target.ladder[target.needed];
    if (byDefault && !arguments.has("--property")) job.properties = sweep::claims();
  }
  return jobs;
}

sweep::Matrix merged(const Arguments& arguments) {
  for (const Option& option : targetOptions({{"--shard"}})) {
    if (option.name != "MANIFEST" && arguments.has(option.name))
      throw InputError(option.name + ": cannot be used with --merge, which searches nothing");
  }
  if (!arguments.has("MANIFEST")) throw InputError("--merge: name the JSON file of each shard");
  return sweep::merge(arguments.all("MANIFEST"));
}

sweep::Matrix searched(const Arguments& arguments) {
  const sweep::Shard shard =
      within("--shard", [&] { return sweep::parseShard(arguments.text("--shard", "1/1")); });
  const std::vector<check::Job> jobs = jobsToSweep(arguments);
  Progress progress(limitsFrom(arguments), "sweep");
  return sweep::run(jobs, shard, progress.limits(),
                    [&](const std::string& release) { progress.relabel(release); });
}

Exit sweepCommand(const Arguments& arguments) {
  const sweep::Matrix matrix = arguments.has("--merge") ? merged(arguments) : searched(arguments);
  if (arguments.has("--json")) {
    report::print(matrix);
  } else {
    say(report::matrixText(matrix));
  }
  return matrix.isDecided() ? Exit::fine : Exit::inconclusive;
}

std::vector<Option> sweepOptions() {
  std::vector<Option> all = targetOptions(
      limitOptions({{"--shard", "I/N", "Search only the Ith of N parts, counting from 1"},
                    {"--merge", "", "Join the --json files of all shards into one matrix"},
                    jsonOption()}));
  *std::ranges::find(all, "MANIFEST", &Option::name) = {
      "MANIFEST", "",
      "Files and folders of workloads or scenarios; with --merge, the shards' files", true};
  return all;
}

const Registration sweepRegistration({"sweep", "Check every property on every distinct release",
                                      sweepOptions(), sweepCommand});

}  // namespace
}  // namespace podproof::cli
