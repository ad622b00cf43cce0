#include <fmt/core.h>

#include <algorithm>
#include <nlohmann/json.hpp>
#include <unordered_map>

#include "cli/limits.hpp"
#include "formats/baseline.hpp"
#include "formats/scenario.hpp"
#include "jobs/explain/findings.hpp"
#include "kube/reader.hpp"
#include "model/releases/neighbours.hpp"
#include "report/baseline.hpp"
#include "report/explanation.hpp"
#include "support/files.hpp"
#include "support/text.hpp"

namespace podproof::cli {
namespace {

using explain::History;
using Clock = ir::Limits::Clock;

std::vector<History> readHistories(const Arguments& arguments) {
  const std::string wanted = arguments.text("--pod");
  std::vector<History> histories;
  std::unordered_map<std::string, std::size_t> byUid;
  std::set<std::string> names;
  const kube::ReadSummary summary =
      kube::readEvents(arguments.all("FILE"), [&](const kube::Event& event) {
        if (names.size() < 100) names.insert(printable(event.name));
        const std::string fullName = event.namespaceName + "/" + event.name;
        if (arguments.has("--pod") && wanted != event.name && wanted != fullName &&
            wanted != event.uid)
          return;
        const auto [entry, added] =
            byUid.try_emplace(event.uid.empty() ? fullName : event.uid, histories.size());
        if (added && event.containers.empty()) {
          throw InputError(printable(
              fmt::format("pod {} has no spec.containers; explain needs whole pods", fullName)));
        }
        if (added) histories.emplace_back(event);
        histories[entry->second].add(event);
      });
  for (const std::string& notice : summary.notices)
    std::fputs(("note: " + notice + "\n").c_str(), stderr);
  if (histories.empty())
    within("--pod", [&] { throwUnknown("pod", wanted, {names.begin(), names.end()}); });
  return histories;
}

explain::Options optionsFrom(const Arguments& arguments) {
  explain::Options options{explain::allFaults()};
  options.extraFaults = arguments.integer("--max-faults", 0, 20).value_or(options.extraFaults);
  options.needsSteps = arguments.has("--steps") || arguments.has("--html");
  if (arguments.has("--faults")) {
    model::Bounds bounds;
    within("--faults", [&] { scenario::setFaults(bounds, arguments.list("--faults")); });
    std::erase_if(options.faults,
                  [&](model::Fault fault) { return !bounds.faults.contains(fault); });
  }
  return options;
}

/// Without --kubelet, every release that takes the given gates.
std::vector<model::Cluster> clustersFrom(const Arguments& arguments) {
  if (arguments.has("--kubelet")) return {arguments.cluster()};
  std::vector<model::Cluster> clusters;
  for (const model::Release& release : model::Release::landmarks()) {
    if (!release.version()) continue;
    try {
      clusters.push_back(arguments.overridden(within("--control-plane", [&] {
        return model::Cluster(release.name(), arguments.text("--control-plane"));
      })));
    } catch (const InputError&) {
      if (clusters.empty() && release.name() == model::newestRelease().name()) throw;
    }
  }
  return clusters;
}

/// Notes the rejections in the baseline, and gives a case for each pod.
std::vector<JunitCase> judgePods(const explain::Findings& findings, baseline::Baseline& baseline) {
  std::vector<JunitCase> cases;
  bool allDecided = true;
  for (const explain::PodFinding& pod : findings.pods) {
    cases.push_back(report::junitCase(findings, pod));
    allDecided = allDecided && pod.explanation.verdict != explain::Verdict::inconclusive;
    if (pod.explanation.verdict != explain::Verdict::rejected) continue;
    const baseline::Identity identity = baseline::identityOf(pod.explanation);
    baseline.found(identity);
    if (baseline.knows(identity)) cases.back() = report::excused(cases.back());
  }
  for (const baseline::Identity& identity : baseline.known()) {
    if (allDecided) baseline.ruledOut(identity);
  }
  return cases;
}

Exit explainCommand(const Arguments& arguments) {
  if (arguments.has("--html")) checkWritable(arguments.text("--html"));
  if (arguments.has("--junit")) checkWritable(arguments.text("--junit"));
  baseline::Baseline baseline;
  if (arguments.has("--baseline"))
    baseline = within("--baseline",
                      [&] { return baseline::Baseline::ofExplain(arguments.text("--baseline")); });
  const explain::Options options = optionsFrom(arguments);
  const std::vector<model::Cluster> clusters = clustersFrom(arguments);
  const Clock::time_point started = Clock::now();
  const std::vector<History> histories = readHistories(arguments);
  ir::Limits limits = limitsFrom(arguments);
  if (arguments.has("--time")) limits.deadline -= Clock::now() - started;
  const explain::Findings findings =
      explain::explainAll(histories, clusters, options, Progress(limits, "explain").limits());

  const bool steps = arguments.has("--steps");
  const std::vector<JunitCase> cases = judgePods(findings, baseline);
  if (arguments.has("--json")) {
    report::Json json = report::explanationJson(findings, steps);
    if (arguments.has("--baseline")) report::addChanges(json, baseline.changes());
    report::print(json);
  } else {
    say(report::explanationText(findings, steps));
    if (arguments.has("--baseline")) say(report::changesText(baseline.changes()));
  }
  if (arguments.has("--html"))
    writeFile(arguments.text("--html"), report::explanationPage(findings));
  if (arguments.has("--junit"))
    writeFile(arguments.text("--junit"), toJunit("podproof explain", cases));
  const auto any = [&](JunitCase::Status status) {
    return std::ranges::count(cases, status, &JunitCase::status) > 0;
  };
  return any(JunitCase::Status::failed)  ? Exit::violated
         : any(JunitCase::Status::error) ? Exit::inconclusive
                                         : Exit::fine;
}

std::vector<Option> explainOptions() {
  std::vector<Option> all = clusterOptions(limitOptions(
      {{"FILE", "", "A stream or snapshot in any form that audit reads; - is standard input", true,
        true},
       {"--pod", "NAME", "Only this pod: NAME, NAMESPACE/NAME or its UID"},
       {"--faults", "F,..", "The faults that may have happened (default: all)", true},
       {"--max-faults", "N",
        "How many more faults to try where the stream cannot be followed (default: 2)"},
       {"--steps", "", "Show every hidden step"},
       {"--html", "FILE", "Also write a page on which to step through each explanation"},
       baselineOption(),
       junitOption(),
       jsonOption()}));
  std::ranges::find(all, "--kubelet", &Option::name)->help =
      "The kubelet's release, such as 1.17 or v1.29.4-eks-1a2b (default: try each)";
  return all;
}

const Registration explainRegistration(
    {"explain", "Find the hidden steps behind each pod of a real stream, or where there are none",
     explainOptions(), explainCommand});

}  // namespace
}  // namespace podproof::cli
