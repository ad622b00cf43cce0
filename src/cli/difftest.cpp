#include <fmt/core.h>

#include <filesystem>
#include <nlohmann/json.hpp>

#include "cli/limits.hpp"
#include "jobs/check/migration.hpp"
#include "jobs/check/replay.hpp"
#include "jobs/difftest/difftest.hpp"
#include "jobs/difftest/shadow.hpp"
#include "report/json.hpp"
#include "support/error.hpp"
#include "support/files.hpp"
#include "support/text.hpp"

namespace podproof::cli {
namespace {

/// So that `--impl 'podproof serve'` works wherever the program lies.
void addSelfToPath() {
  std::error_code error;
  const std::filesystem::path self = std::filesystem::read_symlink("/proc/self/exe", error);
  const char* path = std::getenv("PATH");
  if (!error && path != nullptr)
    setenv("PATH", (std::string(path) + ":" + self.parent_path().string()).c_str(), 1);
}

std::unique_ptr<difftest::Subject> subjectFrom(const Arguments& arguments) {
  const std::chrono::duration<double> patience(
      arguments.number("--timeout", 0.01, 86400).value_or(10));
  if (!arguments.has("--impl")) return difftest::ourManager();
  addSelfToPath();
  return difftest::externalManager(arguments.text("--impl"), patience);
}

std::string subjectName(const Arguments& arguments) {
  return arguments.has("--impl") ? "'" + printable(arguments.text("--impl")) + "'"
                                 : "podproof's status manager";
}

Exit shadowTrace(const Arguments& arguments) {
  const check::Replay replayed = check::replay(check::readItf(arguments.text("--trace")));
  if (!replayed.divergence.empty()) throw InputError(printable(replayed.divergence));
  const check::Trace& trace = replayed.trace;
  const difftest::Shadow shadow = difftest::shadow(trace, *subjectFrom(arguments));
  const std::string text = report::shadowText(trace, shadow, subjectName(arguments));
  if (arguments.has("--json")) {
    report::Json json = report::header(trace.model->config().cluster);
    report::addShadow(json, trace, shadow);
    report::print(json);
  } else {
    say(text);
  }
  if (arguments.has("--junit")) {
    const auto status = shadow.mistake ? JunitCase::Status::failed : JunitCase::Status::passed;
    writeFile(arguments.text("--junit"),
              toJunit("podproof difftest", {{"difftest", trace.scenario, status,
                                             std::string(trace.property->name), text}}));
  }
  return shadow.mistake ? Exit::violated : Exit::fine;
}

std::vector<difftest::Suite> suitesFrom(const Arguments& arguments, const model::Cluster& cluster) {
  std::vector<difftest::Suite> all = difftest::suitesFor(cluster);
  if (!arguments.has("--suite")) return all;
  std::vector<difftest::Suite> suites;
  for (const std::string& name : arguments.list("--suite"))
    suites.push_back(within("--suite", [&] { return findByName(all, "suite", name); }));
  if (suites.empty()) throw InputError("--suite: no suite is named");
  return suites;
}

Exit difftestCommand(const Arguments& arguments) {
  const model::Cluster cluster = arguments.cluster();
  if (arguments.has("--trace")) return shadowTrace(arguments);
  std::vector<difftest::Suite> suites = suitesFrom(arguments, cluster);
  const ir::Limits limits = limitsFrom(arguments);
  const std::unique_ptr<difftest::Subject> subject = subjectFrom(arguments);
  const bool text = !arguments.has("--json");
  if (text)
    say(fmt::format("{} against the model of {}\n", subjectName(arguments), cluster.describe()));
  const std::vector<std::string> features = subject->features(cluster.kubelet().name());
  const auto lacks = [&](const std::string& feature) {
    return !feature.empty() && std::ranges::count(features, feature) == 0;
  };
  std::erase_if(suites, [&](const difftest::Suite& suite) {
    if (!lacks(suite.feature) || arguments.has("--suite")) return false;
    fmt::print(stderr, "note: suite {} is left out: the manager does not say that it has {}\n",
               suite.name, suite.feature);
    return true;
  });
  if (!cluster.kubelet().version() && lacks("restartAllContainers")) {
    // It was written for the `reference` that rested on 1.34.
    for (difftest::Suite& suite : suites)
      if (suite.feature.empty()) suite.config.cluster = check::asModelledBefore(cluster);
  }

  Exit exit = Exit::fine;
  std::vector<difftest::SuiteResult> results;
  std::vector<JunitCase> junit;
  for (const difftest::Suite& suite : suites) {
    results.push_back(difftest::runSuite(suite, *subject, Progress(limits, suite.name).limits()));
    const difftest::SuiteResult& result = results.back();
    junit.push_back(report::junitCase(result));
    if (text) say(report::suiteText(result));
    if (junit.back().status != JunitCase::Status::passed)
      exit = worse(exit, result.mismatch ? Exit::violated : Exit::inconclusive);
    if (result.mismatch && arguments.has("--fail-fast")) break;
  }

  report::Json json = report::header(cluster);
  report::addSuites(json, results);
  if (text) {
    say(fmt::format(
        "{} of {} transitions covered by {}; mismatches: {}{}\n", withCommas(json["covered"]),
        withCommas(json["total"]), counted(json["cases"], "call sequence"),
        json["mismatches"].size(),
        json.contains("stoppedBy") ? "; inconclusive, since some suites were cut off" : ""));
  } else {
    report::print(json);
  }
  if (arguments.has("--junit"))
    writeFile(arguments.text("--junit"), toJunit("podproof difftest", junit));
  return exit;
}

const Registration difftestRegistration(
    {"difftest", "Test a status manager against the model, on every transition",
     clusterOptions(limitOptions(
         {{"--impl", "COMMAND", "A program that speaks the protocol (default: our own manager)"},
          {"--timeout", "S", "How long the program may take over one answer (default: 10)"},
          {"--trace", "FILE", "Feed it this counterexample, and show both sides"},
          {"--suite", "NAME", "Run only this suite", true},
          {"--fail-fast", "", "Stop at the first mismatch"},
          junitOption(),
          jsonOption()})),
     difftestCommand});

}  // namespace
}  // namespace podproof::cli
