#include <fmt/core.h>

#include <filesystem>
#include <nlohmann/json.hpp>

#include "cli/limits.hpp"
#include "formats/baseline.hpp"
#include "jobs/check/migration.hpp"
#include "jobs/check/replay.hpp"
#include "jobs/difftest/shadow.hpp"
#include "jobs/difftest/suite_runs.hpp"
#include "report/baseline.hpp"
#include "report/json.hpp"
#include "status/protocol/wire.hpp"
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

difftest::SuiteRuns::Start starterFrom(const Arguments& arguments) {
  const std::chrono::duration<double> patience(
      arguments.number("--timeout", 0.01, 86400).value_or(10));
  if (!arguments.has("--impl")) return difftest::ourManager;
  addSelfToPath();
  return [command = arguments.text("--impl"), patience] {
    return difftest::externalManager(command, patience);
  };
}

std::string subjectName(const Arguments& arguments) {
  return arguments.has("--impl") ? "'" + printable(arguments.text("--impl")) + "'"
                                 : "podproof's status manager";
}

void conclude(const Arguments& arguments, report::Json& json, std::string text,
              const baseline::Baseline& baseline, const std::vector<JunitCase>& junit) {
  if (arguments.has("--baseline")) {
    report::addChanges(json, baseline.changes());
    text += report::changesText(baseline.changes());
  }
  if (arguments.has("--json")) {
    report::print(json);
  } else {
    say(text);
  }
  if (arguments.has("--junit"))
    writeFile(arguments.text("--junit"), toJunit("podproof difftest", junit));
}

Exit shadowTrace(const Arguments& arguments, baseline::Baseline& baseline) {
  const check::Replay replayed = check::replay(check::readItf(arguments.text("--trace")));
  if (!replayed.divergence.empty()) throw InputError(printable(replayed.divergence));
  const check::Trace& trace = replayed.trace;
  const difftest::Shadow shadow = difftest::shadow(trace, *starterFrom(arguments)());
  const std::string text = report::shadowText(trace, shadow, subjectName(arguments));
  baseline.take(trace, shadow);
  const auto status =
      shadow.mistake || shadow.silent ? JunitCase::Status::failed : JunitCase::Status::passed;
  JunitCase test{"difftest", trace.scenario, status, std::string(trace.property->name), text};
  if (baseline.changes().added.empty()) test = report::excused(test);
  report::Json json = report::header(trace.model->config().cluster);
  report::addShadow(json, trace, shadow);
  conclude(arguments, json, text, baseline, {test});
  return test.status == JunitCase::Status::failed ? Exit::violated : Exit::fine;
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

std::vector<std::string_view> noteMissingCalls(const difftest::Abilities& abilities) {
  std::vector<std::string_view> names;
  for (const protocol::Call::Kind kind : abilities.missingCalls) {
    fmt::print(stderr, "note: the manager has no {}, so {}\n",
               names.emplace_back(protocol::callName(kind)),
               kind == protocol::Call::Kind::sync
                   ? "it gets each status that the model generates with set"
                   : "what needs that call is left out");
  }
  return names;
}

/// Leaves out, with a note, what the subject does not say that it has.
void fitSuites(std::vector<difftest::Suite>& suites, const difftest::Abilities& abilities,
               const Arguments& arguments) {
  std::erase_if(suites, [&](const difftest::Suite& suite) {
    if (suite.feature.empty() || abilities.has(suite.feature) || arguments.has("--suite"))
      return false;
    fmt::print(stderr, "note: suite {} is left out: the manager does not say that it has {}\n",
               suite.name, suite.feature);
    return true;
  });
  const model::Cluster cluster = arguments.cluster();
  if (cluster.kubelet().version() || abilities.has("restartAllContainers")) return;
  // It was written for the `reference` that rested on 1.34.
  for (difftest::Suite& suite : suites)
    if (suite.feature.empty()) suite.config.cluster = check::asModelledBefore(cluster);
}

JunitCase::Status weightOf(const difftest::SuiteResult& suite, const difftest::Mismatch& mismatch,
                           const baseline::Baseline& baseline, bool guaranteesOnly) {
  using enum JunitCase::Status;
  const std::vector<baseline::Identity> identities = baseline::identitiesOf(suite, mismatch);
  const auto isKnown = [&](const baseline::Identity& one) { return baseline.knows(one); };
  if (std::ranges::all_of(identities, isKnown)) return skipped;
  if (!guaranteesOnly || identities.size() > 1) return failed;
  return mismatch.judgement && mismatch.judgement->complete ? passed : error;
}

Exit exitFor(const JunitCase& test) {
  return test.status == JunitCase::Status::failed  ? Exit::violated
         : test.status == JunitCase::Status::error ? Exit::inconclusive
                                                   : Exit::fine;
}

std::string summaryOf(const report::Json& json) {
  return fmt::format(
      "{} of {} transitions covered by {}; mismatches: {}{}\n", withCommas(json["covered"]),
      withCommas(json["total"]), counted(json["cases"], "call sequence"), json["mismatches"].size(),
      json.contains("stoppedBy") ? "; inconclusive, since some suites were cut off" : "");
}

Exit difftestCommand(const Arguments& arguments) {
  const model::Cluster cluster = arguments.cluster();
  const bool failsFast = arguments.has("--fail-fast");
  for (const std::string option : {"--guarantees-only", "--baseline"}) {
    if (failsFast && arguments.has(option))
      throw InputError(option + " needs what --fail-fast leaves out: every mismatch, judged");
  }
  baseline::Baseline baseline;
  if (arguments.has("--baseline"))
    baseline = within("--baseline",
                      [&] { return baseline::Baseline::ofDifftest(arguments.text("--baseline")); });
  if (arguments.has("--trace")) return shadowTrace(arguments, baseline);
  std::vector<difftest::Suite> suites = suitesFrom(arguments, cluster);
  const ir::Limits limits = limitsFrom(arguments);
  const difftest::SuiteRuns::Start start = starterFrom(arguments);
  std::unique_ptr<difftest::Subject> subject = start();
  const bool text = !arguments.has("--json");
  if (text)
    say(fmt::format("{} against the model of {}\n", subjectName(arguments), cluster.describe()));
  const difftest::Abilities abilities = subject->abilities(cluster.kubelet().name());
  const std::vector<std::string_view> missingCalls = noteMissingCalls(abilities);
  fitSuites(suites, abilities, arguments);

  Exit exit = Exit::fine;
  std::vector<difftest::SuiteResult> results;
  std::vector<JunitCase> junit;
  difftest::SuiteRuns runs(suites, std::move(subject), start, limits, {abilities, failsFast});
  for (const difftest::Suite& suite : suites) {
    results.push_back(runs.next(Progress(limits, suite.name).limits()));
    const difftest::SuiteResult& result = results.back();
    baseline.take(result);
    junit.push_back(report::junitCase(result, [&](const difftest::Mismatch& mismatch) {
      return weightOf(result, mismatch, baseline, arguments.has("--guarantees-only"));
    }));
    if (text) say(report::suiteText(result));
    exit = worse(exit, exitFor(junit.back()));
    if (!result.mismatches.empty() && failsFast) break;
  }

  report::Json json = report::header(cluster);
  report::addSuites(json, results);
  if (!missingCalls.empty()) json["missingCalls"] = missingCalls;
  conclude(arguments, json, summaryOf(json), baseline, junit);
  return exit;
}

const Registration difftestRegistration(
    {"difftest", "Test a status manager against the model, on every transition",
     clusterOptions(limitOptions(
         {{"--impl", "COMMAND", "A program that speaks the protocol (default: our own manager)"},
          {"--timeout", "S", "How long the program may take over one answer (default: 10)"},
          {"--trace", "FILE", "Feed it this counterexample, and show both sides"},
          {"--suite", "NAME", "Run only this suite", true},
          {"--fail-fast", "", "Stop at the first mismatch, and do not judge it"},
          {"--guarantees-only", "", "Fail only on a mismatch that can break a guarantee"},
          baselineOption(),
          junitOption(),
          jsonOption()})),
     difftestCommand});

}  // namespace
}  // namespace podproof::cli
