#include <algorithm>
#include <filesystem>
#include <nlohmann/json.hpp>
#include <set>

#include "check/itf.hpp"
#include "cli/limits.hpp"
#include "cli/targets.hpp"
#include "report/json.hpp"
#include "scenario/scenario.hpp"
#include "smt/bounded.hpp"
#include "support/files.hpp"
#include "support/text.hpp"

namespace podproof::cli {
namespace {

using check::Verdict;

constexpr double manifestSeconds = 30;

/// Those that are about one bug.
std::vector<std::string> bugScenarios() {
  std::vector<std::string> names;
  for (const scenario::Scenario& scenario : scenario::builtInScenarios()) {
    if (std::ranges::any_of(scenario.expectations, &scenario::Expectation::violated))
      names.push_back(scenario.name);
  }
  return names;
}

class Checker {
 public:
  explicit Checker(const Arguments& arguments)
      : arguments_(arguments), report_(report::header(arguments.cluster())) {
    const std::string engine = arguments.text("--engine", "explicit");
    if (engine != "explicit" && engine != "z3")
      within("--engine", [&] { throwUnknown("engine", engine, {"explicit", "z3"}); });
    engine_ = engine == "z3" ? check::Engine::z3 : check::Engine::explicitStates;
    targets_ = targetsFrom(arguments, notes_);
    if (targets_.empty()) targets_ = scenarioTargets(arguments, bugScenarios());

    limits_ = limitsFrom(arguments);
    if (engine_ == check::Engine::z3) limits_.depth = smt::defaultDepth;
    if (const auto depth = arguments.integer("--depth", 0, 100'000))
      limits_.depth = static_cast<std::size_t>(*depth);
    if (!arguments.has("--time") && !targets_.back().ladder.empty())
      limits_.deadline = secondsFromNow(manifestSeconds);
    if (limits_.depth != SIZE_MAX && !arguments.has("--property")) dropLiveness();
    if (arguments.has("--out")) makeFolder(arguments.text("--out"));
    report_.update({{"engine", engine}, {"notes", notes_}});
  }

  Exit run() {
    const bool text = !arguments_.has("--json");
    for (const std::string& note : notes_)
      std::fputs(("note: " + printable(note) + "\n").c_str(), text ? stdout : stderr);
    for (std::size_t i = 0; i < targets_.size(); ++i) {
      const check::Run run = search(targets_[i], targets_.size() - i);
      const report::TracePaths paths = writeTraces(run);
      judge(run);
      report::addRun(report_, run, paths);
      const auto told = [&](const check::Result& result) {
        return matters(result) || run.results.size() == 1;
      };
      if (text) say((i > 0 ? "\n" : "") + report::runText(run, paths, told));
    }
    if (!text) report::print(report_);
    if (arguments_.has("--junit"))
      writeFile(arguments_.text("--junit"), toJunit("podproof check", junit_));
    return exit_;
  }

 private:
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

  check::Run search(const Target& target, std::size_t left) const {
    ir::Limits limits = limits_;
    // Widening would use any time that it is given, so each workload gets a share.
    const auto now = ir::Limits::Clock::now();
    if (!target.ladder.empty() && now < limits.deadline)
      limits.deadline = now + (limits.deadline - now) / static_cast<int>(left);
    const Progress progress(limits, target.job.scenario);
    check::Run run = target.ladder.empty() ? check::runJob(target.job, engine_, progress.limits())
                                           : check::widen(target.job, target.ladder, target.needed,
                                                          engine_, progress.limits());
    run.ignoredFields = target.ignoredFields;
    return run;
  }

  bool matters(const check::Result& result) const {
    return result.property->standing == model::Standing::guarantee ||
           arguments_.has("--property") ||
           (result.property->standing == model::Standing::witness && !result.trace);
  }

  void judge(const check::Run& run) {
    if (run.cutoff == ir::Cutoff::interrupt) exit_ = worse(exit_, Exit::inconclusive);
    for (const check::Result& result : run.results) {
      if (result.verdict == Verdict::violated && matters(result)) exit_ = Exit::violated;
      if (result.verdict == Verdict::inconclusive) exit_ = worse(exit_, Exit::inconclusive);
      if (arguments_.has("--junit"))
        junit_.push_back(report::junitCase(run, result, matters(result)));
    }
  }

  report::TracePaths writeTraces(const check::Run& run) {
    report::TracePaths paths(run.results.size());
    for (std::size_t i = 0; i < paths.size() && arguments_.has("--out"); ++i) {
      const std::optional<check::Trace>& trace = run.results[i].trace;
      if (!trace) continue;
      const std::string stem = safeFileName(run.job.scenario) + "." +
                               run.job.config.cluster.kubelet().name() + "." +
                               std::string(trace->property->name);
      std::string name = stem;
      for (int copy = 2; !written_.insert(name).second; ++copy)
        name = stem + "." + std::to_string(copy);
      paths[i] = std::filesystem::path(arguments_.text("--out")) / (name + ".itf.json");
      writeFile(paths[i], check::toItf(*trace));
    }
    return paths;
  }

  const Arguments& arguments_;
  check::Engine engine_;
  std::vector<std::string> notes_;
  std::vector<Target> targets_;
  ir::Limits limits_;
  report::Json report_;
  std::vector<JunitCase> junit_;
  std::set<std::string> written_;
  Exit exit_ = Exit::fine;
};

const Registration registration(
    {"check", "Explore every interleaving of a manifest or a scenario (default: the known bugs)",
     clusterOptions(targetOptions(limitOptions(
         {{"--engine", "explicit|z3", "Search all states (default), or runs up to a depth"},
          {"--depth", "N", "Look only at runs of up to N steps (z3's default: 20)"},
          {"--out", "DIR", "Write each trace there as ITF JSON"},
          junitOption(),
          jsonOption()}))),
     [](const Arguments& arguments) { return Checker(arguments).run(); }});

}  // namespace
}  // namespace podproof::cli
