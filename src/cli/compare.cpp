#include <algorithm>

#include "cli/beliefs.hpp"
#include "cli/limits.hpp"
#include "cli/targets.hpp"
#include "jobs/compare/compare.hpp"
#include "model/releases/neighbours.hpp"
#include "report/comparison.hpp"
#include "report/html/stories.hpp"
#include "report/json.hpp"
#include "support/error.hpp"
#include "support/files.hpp"
#include "support/text.hpp"

namespace podproof::cli {
namespace {

constexpr double comparisonSeconds = 45;
constexpr int defaultLimit = 8;

/// "1.27", or "1.13/1.14" for a kubelet and a control plane.
model::Cluster parseSide(const std::string& text) {
  const std::size_t slash = text.find('/');
  const auto release = [](const std::string& name) { return model::Release::parse(name).name(); };
  if (slash == std::string::npos) return model::Cluster(release(text));
  return model::Cluster(release(text.substr(0, slash)), release(text.substr(slash + 1)));
}

/// A gate is set on each side that lets it be set, and one has to.
compare::Sides sidesFrom(const Arguments& arguments) {
  compare::Sides sides{within("A", [&] { return parseSide(arguments.text("A")); }),
                       within("B", [&] { return parseSide(arguments.text("B")); })};
  for (const std::string& gate : arguments.list("--feature-gates")) {
    std::size_t refusals = 0;
    for (model::Cluster& side : sides) {
      try {
        within("--feature-gates", [&] { side.setGate(gate); });
      } catch (const InputError&) {
        if (++refusals == sides.size()) throw;
      }
    }
  }
  for (const std::string& setting : arguments.list("--set"))
    within("--set", [&] { sides[1].set(setting); });
  return sides;
}

/// Those of `targetOptions` that say which pods and bounds.
std::vector<Option> podOptions() {
  std::vector<Option> options = targetOptions({});
  std::erase_if(options, [](const Option& option) { return option.name == "--property"; });
  return options;
}

std::vector<Target> targetsOn(const Arguments& arguments, const compare::Sides& sides,
                              std::vector<std::string>& notes) {
  // A manifest is read for the older kubelet, which may lack what it asks for, under the newer
  // control plane, so that its probes get the answers on which releases disagree.
  std::map<std::string, std::vector<std::string>> given{
      {"--kubelet", {std::min(sides[0].kubelet(), sides[1].kubelet(), model::isBefore).name()}},
      {"--control-plane",
       {std::max({sides[0].controlPlane(), sides[1].controlPlane(), sides[0].kubelet(),
                  sides[1].kubelet()},
                 model::isBefore)
            .name()}}};
  for (const Option& option : podOptions()) {
    if (arguments.has(option.name)) given[option.name] = arguments.all(option.name);
  }
  const Arguments adjusted(given);
  std::vector<Target> targets = targetsFrom(adjusted, notes);
  return targets.empty() ? scenarioTargets(adjusted, {"lifecycle"}) : targets;
}

compare::Subject subjectOf(const Arguments& arguments, const Target& target) {
  compare::Subject subject{target.job.scenario, target.job.config, target.ladder, target.needed,
                           target.job.without};
  if (target.ladder.empty()) subject.ladder = {target.job.config.bounds};
  // Unlike `check`, it stops widening at one restart and one fault: the causes need time too.
  std::erase_if(subject.ladder, [&](const model::Bounds& bounds) {
    return !target.ladder.empty() && ((!arguments.has("--restarts") && bounds.restarts > 1) ||
                                      (!arguments.has("--max-faults") && bounds.totalFaults > 1));
  });
  return subject;
}

/// For each pod, a run on each side.
std::vector<check::Run> searchRules(const Beliefs& beliefs, const compare::Sides& sides,
                                    const std::vector<compare::Subject>& subjects,
                                    const ir::Limits& limits) {
  std::vector<check::Run> runs;
  if (beliefs.empty()) return runs;
  for (const compare::Subject& subject : subjects) {
    for (const model::Cluster& side : sides) {
      Target target{{subject.name, subject.config, {}, subject.without}};
      target.job.config.cluster = side;
      beliefs.addTo(target);
      const auto left = static_cast<double>(2 * subjects.size() - runs.size());
      runs.push_back(check::widen(target.job, subject.ladder, subject.needed,
                                  check::Engine::explicitStates, check::shareOf(limits, 1 / left)));
    }
  }
  return runs;
}

Exit exitFor(const std::vector<check::Run>& runs) {
  Exit exit = Exit::fine;
  for (const check::Run& run : runs) {
    for (const check::Result& result : run.results) {
      if (result.verdict != check::Verdict::holds)
        exit = worse(exit, result.trace ? Exit::violated : Exit::inconclusive);
    }
  }
  return exit;
}

Exit compareCommand(const Arguments& arguments) {
  const compare::Sides sides = sidesFrom(arguments);
  const Beliefs beliefs(arguments);
  const int limit = arguments.integer("--limit", 1, 10'000).value_or(defaultLimit);
  if (arguments.has("--html")) checkWritable(arguments.text("--html"));
  std::vector<std::string> notes;
  const std::vector<Target> targets = targetsOn(arguments, sides, notes);
  printNotes(notes);
  std::vector<compare::Subject> subjects(targets.size());
  std::ranges::transform(targets, subjects.begin(),
                         [&](const Target& target) { return subjectOf(arguments, target); });
  ir::Limits limits = limitsFrom(arguments);
  if (!arguments.has("--time") && !targets.back().ladder.empty())
    limits.deadline = secondsFromNow(comparisonSeconds);

  const std::vector<check::Run> rules = searchRules(
      beliefs, sides, subjects, Progress(check::shareOf(limits, 0.5), "rules").limits());
  const compare::Comparison comparison = compare::compareSides(
      sides, subjects, static_cast<std::size_t>(limit), Progress(limits, "compare").limits());
  if (arguments.has("--json")) {
    report::print(comparison, rules);
  } else {
    say(report::comparisonText(comparison) + report::rulesText(rules));
  }
  if (arguments.has("--html")) writeFile(arguments.text("--html"), html::comparePage(comparison));
  const bool finished = comparison.finished() && comparison.cutoff != ir::Cutoff::interrupt;
  return worse(exitFor(rules), finished ? Exit::fine : Exit::inconclusive);
}

std::vector<Option> compareOptions() {
  std::vector<Option> all{{"A", "", "A release, or KUBELET/CONTROL-PLANE", false, true},
                          {"B", "", "Another", false, true},
                          gatesOption(),
                          {"--set", "SWITCH=on|off", "Override a behaviour switch of B", true}};
  std::ranges::copy(podOptions(), std::back_inserter(all));
  std::ranges::copy(
      limitOptions({{"--limit", "N", "Differences to examine for each view and side (default: 8)"},
                    {"--html", "FILE", "Also write a page with the steps behind each difference"},
                    beliefsOption(),
                    jsonOption()}),
      std::back_inserter(all));
  return all;
}

const Registration compareRegistration(
    {"compare", "Show the status sequences that a watcher can see under one release only",
     compareOptions(), compareCommand});

}  // namespace
}  // namespace podproof::cli
