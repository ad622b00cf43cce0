#include <algorithm>
#include <climits>
#include <filesystem>
#include <nlohmann/json.hpp>
#include <set>

#include "cli/beliefs.hpp"
#include "cli/filing.hpp"
#include "cli/limits.hpp"
#include "cli/targets.hpp"
#include "formats/baseline.hpp"
#include "formats/itf.hpp"
#include "formats/scenario.hpp"
#include "jobs/check/diagnosis.hpp"
#include "jobs/check/outlook.hpp"
#include "model/releases/neighbours.hpp"
#include "report/baseline.hpp"
#include "report/html/stories.hpp"
#include "report/json.hpp"
#include "report/outlook.hpp"
#include "support/files.hpp"
#include "support/text.hpp"

namespace podproof::cli {
namespace {

using check::Verdict;

constexpr double manifestSeconds = 30;
/// For each violation, unless --time is given.
constexpr double diagnosisSeconds = 10;
constexpr double releasesSeconds = 30;
/// Of the time that a pod gets.
constexpr double diagnosisShare = 0.25;

/// Those that are about one bug.
std::vector<std::string> bugScenarios() {
  std::vector<std::string> names;
  for (const scenario::Scenario& scenario : scenario::builtInScenarios()) {
    if (std::ranges::any_of(scenario.expectations, &scenario::Expectation::violated))
      names.push_back(scenario.name);
  }
  return names;
}

check::Engine engineNamed(const std::string& name) {
  const std::vector<std::string> names{"explicit", "z3", "random"};
  const auto found = std::ranges::find(names, name);
  if (found == names.end()) within("--engine", [&] { throwUnknown("engine", name, names); });
  return static_cast<check::Engine>(found - names.begin());
}

class Checker {
 public:
  explicit Checker(const Arguments& arguments)
      : arguments_(arguments), beliefs_(arguments), report_(report::header(arguments.cluster())) {
    const std::string engine = arguments.text("--engine", "explicit");
    engine_ = engineNamed(engine);
    if (arguments.has("--baseline"))
      baseline_ = within("--baseline",
                         [&] { return baseline::Baseline::ofCheck(arguments.text("--baseline")); });
    if (!beliefs_.empty() && (engine_ != check::Engine::explicitStates || arguments.has("--depth")))
      throw InputError("--rules: needs a search of all states, with no --engine or --depth");
    targets_ = targetsFrom(beliefs_.otherArguments(), notes_);
    if (targets_.empty()) {
      targets_ = scenarioTargets(
          beliefs_.otherArguments(),
          beliefs_.empty() ? bugScenarios() : std::vector<std::string>{"lifecycle"});
    }
    for (Target& target : targets_) beliefs_.addTo(target);

    limits_ = limitsFrom(arguments);
    limits_.depth = check::defaultDepthOf(engine_);
    if (const auto depth = arguments.integer("--depth", 0, 100'000))
      limits_.depth = static_cast<std::size_t>(*depth);
    prepareRandomRuns();
    if (!arguments.has("--time") && !targets_.back().ladder.empty())
      limits_.deadline = secondsFromNow(manifestSeconds);
    if ((limits_.depth != SIZE_MAX || engine_ == check::Engine::random) &&
        !arguments.has("--property"))
      dropLiveness();
    if (arguments.has("--out")) makeFolder(arguments.text("--out"));
    for (const std::string option : {"--html", "--markdown"}) {
      if (arguments.has(option)) checkWritable(arguments.text(option));
    }
    if (!arguments.has("--kubelet") && !targets_.back().workload.name.empty()) {
      notes_.push_back("`reference` is no real release: it is " + model::newestRelease().name() +
                       " with fixes that Kubernetes does not have. For your cluster, give "
                       "--kubelet, such as 1.36 or latest");
    }
    report_.update({{"engine", engine}, {"notes", notes_}});
  }

  Exit run() {
    const bool text = !arguments_.has("--json");
    printNotes(notes_, text ? stdout : stderr);
    for (std::size_t i = 0; i < targets_.size(); ++i) {
      // Widening would use any time that it is given, so each workload gets a share.
      const double share = 1.0 / static_cast<double>(targets_.size() - i);
      const bool widens = !targets_[i].ladder.empty();
      const ir::Limits limits = check::shareOf(limits_, widens ? share : 1);
      check::Run run = search(targets_[i], limits);
      const bool leavesTime = widens && hasOutlooks() && arguments_.has("--time");
      diagnose(run, check::shareOf(limits, leavesTime             ? 0.4
                                           : widens || share == 1 ? 1
                                                                  : share * diagnosisShare));
      if (widens && hasOutlooks()) addOutlook(run, targets_[i].workload, limits, share);
      const report::TracePaths paths = writeTraces(run);
      judge(run);
      report::addRun(report_, run, paths);
      const auto told = [&](const check::Result& result) {
        return arguments_.has("--steps") || (!run.outlook && isTold(run, result));
      };
      if (text)
        say((i > 0 ? "\n" : "") + report::outlookText(run) + report::runText(run, paths, told));
      if (arguments_.has("--html") || arguments_.has("--markdown")) runs_.push_back(std::move(run));
    }
    if (arguments_.has("--baseline")) {
      report::addChanges(report_, baseline_.changes());
      if (text) say("\n" + report::changesText(baseline_.changes()));
    }
    if (!text) report::print(report_);
    if (arguments_.has("--html"))
      writeFile(arguments_.text("--html"), html::checkPage(runs_, notes_));
    if (arguments_.has("--markdown")) writeFile(arguments_.text("--markdown"), filings());
    if (arguments_.has("--junit"))
      writeFile(arguments_.text("--junit"), toJunit("podproof check", junit_));
    return exit_;
  }

 private:
  void prepareRandomRuns() {
    if (engine_ != check::Engine::random) {
      for (const std::string option : {"--runs", "--seed"}) {
        if (arguments_.has(option)) throw InputError(option + ": is only for --engine random");
      }
      return;
    }
    limits_.runs = arguments_.integer("--runs", 1, INT_MAX).value_or(limits_.runs);
    limits_.seed = arguments_.integer("--seed", 0, INT_MAX).value_or(limits_.seed);
    // A run costs the same under any bounds, so there is nothing to widen.
    for (Target& target : targets_) {
      if (!target.ladder.empty()) target.job.config.bounds = target.ladder.back();
      target.ladder.clear();
    }
    notes_.push_back(counted(limits_.runs, "random run") + " with the seed " +
                     std::to_string(limits_.seed) +
                     "; they can find a violation, and cannot show that there is none");
  }

  void dropLiveness() {
    std::size_t dropped = 0;
    for (Target& target : targets_) {
      const auto isLiveness = [](const model::Property* property) {
        return property->recurs != nullptr;
      };
      if (!std::ranges::all_of(target.job.properties, isLiveness))
        dropped += std::erase_if(target.job.properties, isLiveness);
    }
    if (dropped > 0)
      notes_.emplace_back("liveness properties are left out: they need a search of all states");
  }

  check::Run search(const Target& target, ir::Limits limits) const {
    if (!target.ladder.empty() && !arguments_.has("--no-diagnosis"))
      limits = check::shareOf(limits, 1 - diagnosisShare);
    const Progress progress(limits, target.job.scenario);
    check::Run run = target.ladder.empty() ? check::runJob(target.job, engine_, progress.limits())
                                           : check::widen(target.job, target.ladder, target.needed,
                                                          engine_, progress.limits());
    run.ignoredFields = target.workload.ignored;
    return run;
  }

  /// Whoever names a property or a rule wants its steps.
  bool hasOutlooks() const { return !arguments_.has("--property") && beliefs_.empty(); }

  void addOutlook(check::Run& run, const bridge::Workload& workload, const ir::Limits& limits,
                  double share) {
    ir::Limits own = check::shareOf(limits, arguments_.has("--no-diagnosis") ? 0 : 1);
    if (!arguments_.has("--time") && !arguments_.has("--no-diagnosis"))
      own.deadline = secondsFromNow(outlookSeconds_ * share);
    const auto started = ir::Limits::Clock::now();
    check::Outlook outlook = check::outlookOf(run, Progress(own, "causes").limits());
    if (!arguments_.has("--time")) {
      const auto spent = ir::Limits::Clock::now() - started;
      limits_.deadline += spent;
      outlookSeconds_ -= std::chrono::duration<double>(spent).count();
    }
    outlook.cautions = workload.cutHooks;
    const auto inventsNone = [](const check::Result& result) {
      return result.property->name == "exit-code-truthful" && result.verdict == Verdict::holds;
    };
    if (!workload.fateOfLostExit.empty() && std::ranges::none_of(run.results, inventsNone))
      outlook.cautions.push_back(workload.fateOfLostExit);
    run.outlook = std::move(outlook);
  }

  void diagnose(check::Run& run, const ir::Limits& limits) const {
    if (arguments_.has("--no-diagnosis")) return;
    const auto wanted = [&](const check::Result& result) {
      return result.verdict == Verdict::violated && result.trace && isTold(run, result);
    };
    auto left = std::ranges::count_if(run.results, wanted);
    for (check::Result& result : run.results) {
      if (!wanted(result)) continue;
      ir::Limits share = check::shareOf(limits, 1.0 / static_cast<double>(left--));
      if (!arguments_.has("--time"))
        share.deadline = std::min(share.deadline, secondsFromNow(diagnosisSeconds));
      result.diagnosis = check::diagnose(*result.trace, Progress(share, "diagnosis").limits());
    }
  }

  std::string filings() const {
    std::vector<std::string> texts;
    for (const check::Run& run : runs_) {
      for (const check::Result& result : run.results) {
        if (result.verdict != Verdict::violated || !result.trace || !isTold(run, result)) continue;
        ir::Limits limits = limits_;
        if (!arguments_.has("--time")) limits.deadline = secondsFromNow(releasesSeconds);
        texts.push_back(filingOf(result, arguments_, Progress(limits, "releases").limits()));
      }
    }
    return texts.empty() ? "## The search found no violation to report\n" : join(texts, "\n");
  }

  bool isTold(const check::Run& run, const check::Result& result) const {
    return matters(result) || run.results.size() == 1;
  }

  bool matters(const check::Result& result) const {
    return result.property->standing == model::Standing::guarantee ||
           result.property->standing == model::Standing::rule || arguments_.has("--property") ||
           (result.property->standing == model::Standing::witness && !result.trace);
  }

  void judge(const check::Run& run) {
    if (run.cutoff == ir::Cutoff::interrupt) exit_ = worse(exit_, Exit::inconclusive);
    for (const check::Result& result : run.results) {
      const baseline::Identity identity = baseline::identityOf(run, result);
      const bool known = baseline_.knows(identity);
      if (result.verdict == Verdict::holds) baseline_.ruledOut(identity);
      if (result.verdict == Verdict::violated && matters(result)) {
        baseline_.found(identity);
        if (!known) exit_ = Exit::violated;
      }
      if (result.verdict == Verdict::inconclusive) exit_ = worse(exit_, Exit::inconclusive);
      if (!arguments_.has("--junit")) continue;
      const JunitCase test = report::junitCase(run, result, matters(result));
      junit_.push_back(known ? report::excused(test) : test);
    }
  }

  report::TracePaths writeTraces(const check::Run& run) {
    report::TracePaths paths(run.results.size());
    for (std::size_t i = 0; i < paths.size() && arguments_.has("--out"); ++i) {
      const std::optional<check::Trace>& trace = run.results[i].trace;
      if (!trace) continue;
      const std::string stem = safeFileName(run.job.scenario) + "." +
                               run.job.config.cluster.kubelet().name() + "." +
                               safeFileName(std::string(trace->property->name));
      std::string name = stem;
      for (int copy = 2; !written_.insert(name).second; ++copy)
        name = stem + "." + std::to_string(copy);
      paths[i] = std::filesystem::path(arguments_.text("--out")) / (name + ".itf.json");
      writeFile(paths[i], check::toItf(*trace));
    }
    return paths;
  }

  const Arguments& arguments_;
  const Beliefs beliefs_;
  check::Engine engine_;
  std::vector<std::string> notes_;
  std::vector<Target> targets_;
  ir::Limits limits_;
  report::Json report_;
  baseline::Baseline baseline_;
  std::vector<JunitCase> junit_;
  std::vector<check::Run> runs_;
  std::set<std::string> written_;
  /// What is left of the time for outlooks, which is apart unless --time is given.
  double outlookSeconds_ = 10;
  Exit exit_ = Exit::fine;
};

const Registration checkRegistration(
    {"check", "Explore every interleaving of a manifest or a scenario (default: the known bugs)",
     clusterOptions(targetOptions(limitOptions(
         {{"--engine", "explicit|z3|random",
           "Search all states (default), all runs up to a depth, or random runs"},
          {"--depth", "N", "Look only at runs of up to N steps (z3's default: 40; random's: 200)"},
          {"--runs", "N", "How many random runs (default: 100000)"},
          {"--seed", "N", "Which random runs (default: 1)"},
          {"--out", "DIR", "Write each trace there as ITF JSON"},
          {"--steps", "", "For a manifest, also print the steps of each violation"},
          {"--no-diagnosis", "", "Do not search for a violation's faults and its fix"},
          {"--html", "FILE", "Also write a page on which to step through each trace"},
          {"--markdown", "FILE", "Also write each violation as a bug report"},
          beliefsOption(),
          baselineOption(),
          junitOption(),
          jsonOption()}))),
     [](const Arguments& arguments) { return Checker(arguments).run(); }});

}  // namespace
}  // namespace podproof::cli
