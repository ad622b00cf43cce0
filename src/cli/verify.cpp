#include <fmt/core.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "cli/limits.hpp"
#include "formats/scenario.hpp"
#include "jobs/check/side_by_side.hpp"
#include "jobs/difftest/suite_runs.hpp"
#include "jobs/prove/prove.hpp"
#include "model/names.hpp"
#include "report/json.hpp"
#include "report/proof.hpp"
#include "support/files.hpp"
#include "support/text.hpp"

namespace podproof::cli {
namespace {

using check::Verdict;
using Status = JunitCase::Status;

check::Job jobOf(const scenario::Scenario& scenario, const scenario::Expectation& expectation,
                 const model::PodShape& pod) {
  const model::Config config{expectation.cluster, pod, scenario.bounds};
  return {scenario.name, config,
          model::concerning(config, check::propertiesNamed(scenario.properties)), scenario.without};
}

class Verifier {
 public:
  explicit Verifier(const Arguments& arguments)
      : text_(!arguments.has("--json")), limits_(limitsFrom(arguments)) {}

  void runAhead(const std::vector<scenario::Scenario>& scenarios) {
    std::vector<check::Job> jobs;
    for (const scenario::Scenario& scenario : scenarios) {
      for (const scenario::Expectation& expectation : scenario.expectations) {
        for (const model::PodShape& pod : scenario.pods)
          jobs.push_back(jobOf(scenario, expectation, pod));
      }
    }
    ahead_.emplace(jobs, limits_);
  }

  void verify(const scenario::Scenario& scenario, const scenario::Expectation& expectation) {
    const Verdict expected = expectation.violated ? Verdict::violated : Verdict::holds;
    JunitCase test{scenario.name, expectation.cluster.describe()};
    std::size_t states = 0;
    std::string outcome = model::nameOf(expected);
    for (const model::PodShape& pod : scenario.pods) {
      const check::Run run = runOf(jobOf(scenario, expectation, pod));
      states += run.states;
      reductions_.merge(run.reductions());
      for (const check::Result& result : run.results) {
        report::Json json{{"scenario", scenario.name},
                          {"property", result.property->name},
                          {"verdict", model::nameOf(result.verdict)},
                          {"expected", model::nameOf(expected)},
                          {"pod", pod.describe()},
                          {"bounds", scenario::toJson(result.bounds)},
                          {"reductions", reduce::namesOf(result.reductions)}};
        json.update(report::header(expectation.cluster));
        json.erase("version");
        if (result.trace) json["steps"] = result.trace->path.actions.size();
        results_.push_back(std::move(json));
        if (result.verdict == expected) continue;
        if (test.status != Status::failed)
          test.status = result.verdict == Verdict::inconclusive ? Status::error : Status::failed;
        outcome = test.message =
            test.status == Status::failed ? "expected: " + model::nameOf(expected) : "inconclusive";
        test.details +=
            fmt::format("  {} for the pod {}: {}\n", result.property->name,
                        printable(pod.describe()), report::verdictText(result, run.cutoff)) +
            report::traceText(result);
      }
    }
    states_ += states;
    if (text_) {
      say(fmt::format("  {:<5}{:<32} {:<12} {:>10} states  {}; {}\n{}",
                      test.status == Status::passed   ? "ok"
                      : test.status == Status::failed ? "FAIL"
                                                      : "open",
                      printable(scenario.name), outcome, withCommas(states), test.name,
                      scenario.bounds.describe(), test.details));
    }
    tests_.push_back(std::move(test));
  }

  void difftest() {
    if (text_) say("\nThe status manager against the model of reference\n");
    const std::vector<difftest::Suite> suites = difftest::suitesFor({});
    difftest::SuiteRuns runs(suites, difftest::ourManager(), difftest::ourManager, limits_,
                             {difftest::ourManager()->abilities("reference")});
    for (const difftest::Suite& suite : suites) {
      suites_.push_back(runs.next(Progress(limits_, suite.name).limits()));
      tests_.push_back(report::junitCase(suites_.back()));
      if (text_) say(report::suiteText(suites_.back()));
    }
  }

  void prove() {
    proof_ = podproof::prove::prove({}, limits_);
    const std::vector<JunitCase> cases = report::junitCases(*proof_);
    tests_.insert(tests_.end(), cases.begin(), cases.end());
    if (text_)
      say("\nInduction on reference, for any number of steps, restarts and faults\n" +
          report::proofText(*proof_));
  }

  Exit finish(const Arguments& arguments) const {
    const auto count = [&](Status status) {
      return std::ranges::count(tests_, status, &JunitCase::status);
    };
    if (text_) {
      say("\n" + reduce::describe(reductions_) + "\n");
      say(fmt::format(
          "{} passed, {} failed{}\n", count(Status::passed), count(Status::failed),
          count(Status::error) > 0 ? fmt::format(", {} inconclusive", count(Status::error)) : ""));
    } else {
      report::Json json{{"version", 1},
                        {"passed", count(Status::passed)},
                        {"failed", count(Status::failed)},
                        {"inconclusive", count(Status::error)},
                        {"states", states_},
                        {"results", results_}};
      if (!suites_.empty()) report::addSuites(json["difftest"], suites_);
      if (proof_) report::addProof(json["prove"], *proof_);
      report::print(json);
    }
    if (arguments.has("--junit"))
      writeFile(arguments.text("--junit"), toJunit("podproof verify", tests_));
    return count(Status::failed) > 0  ? Exit::violated
           : count(Status::error) > 0 ? Exit::inconclusive
                                      : Exit::fine;
  }

 private:
  check::Run runOf(const check::Job& job) {
    if (std::optional<check::Run> run = ahead_ ? ahead_->next() : std::nullopt) return *run;
    return check::runJob(job, check::Engine::explicitStates,
                         Progress(limits_, job.scenario).limits());
  }

  std::optional<check::SideBySide> ahead_;
  bool text_;
  ir::Limits limits_;
  std::size_t states_ = 0;
  reduce::Reductions reductions_;
  report::Json results_ = report::Json::array();
  std::vector<difftest::SuiteResult> suites_;
  std::optional<prove::Proof> proof_;
  std::vector<JunitCase> tests_;
};

Exit verify(const Arguments& arguments) {
  std::vector<scenario::Scenario> scenarios;
  for (const char* option : {"SCENARIO", "--scenario"}) {
    for (const std::string& name : arguments.all(option)) {
      scenarios.push_back(scenario::findScenario(name));
      if (scenarios.back().expectations.empty())
        throw InputError(printable(name) + ": has no verdicts under `expect` to verify");
    }
  }
  const bool everything = scenarios.empty();
  if (everything) scenarios = scenario::builtInScenarios();

  Verifier verifier(arguments);
  if (everything) verifier.runAhead(scenarios);
  if (!arguments.has("--json"))
    say("Scenarios against their expected verdicts, within their bounds\n");
  for (const scenario::Scenario& scenario : scenarios) {
    for (const scenario::Expectation& expectation : scenario.expectations)
      verifier.verify(scenario, expectation);
  }
  if (everything) {
    verifier.difftest();
    verifier.prove();
  }
  return verifier.finish(arguments);
}

const Registration verifyRegistration(
    {"verify", "Check the scenarios against their expected verdicts, and run difftest and prove",
     limitOptions({{"SCENARIO", "", "Verify only these: built-in names or files", true},
                   {"--scenario", "S", "The same", true},
                   junitOption(),
                   jsonOption()}),
     verify});

}  // namespace
}  // namespace podproof::cli
