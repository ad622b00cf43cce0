#include "report/explanation.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "model/names.hpp"
#include "report/html/stories.hpp"
#include "report/json.hpp"

namespace podproof::report {
namespace {

using explain::Explanation;
using explain::Findings;
using explain::PodFinding;

constexpr std::size_t mostDiagrams = 50;
constexpr std::size_t mostStepsDrawn = 1000;

std::vector<std::string> releasesOf(const Findings& findings, const std::vector<bool>& chosen) {
  std::vector<std::string> names;
  for (std::size_t i = 0; i < chosen.size(); ++i) {
    if (chosen[i]) names.push_back(findings.clusters[i].kubelet().name());
  }
  return names;
}

std::string rangesOf(const Findings& findings, const std::vector<bool>& chosen) {
  std::vector<model::Release> releases;
  releases.reserve(findings.clusters.size());
  for (const model::Cluster& cluster : findings.clusters) releases.push_back(cluster.kubelet());
  return rangesText(releases, chosen);
}

std::string fitText(const Findings& findings, const PodFinding* pod) {
  const std::string open = rangesOf(findings, findings.having(explain::Verdict::inconclusive, pod));
  return rangesOf(findings, findings.having(explain::Verdict::explained, pod)) +
         (open == "none" ? "" : "; not decided: " + open);
}

check::Story storyOf(const Explanation& explanation) {
  if (explanation.path.actions.empty()) return {};
  check::Story story = check::tell(model::Model(explanation.config), explanation.path);
  for (check::Scene& scene : story.scenes) scene.api = explanation.worded(scene.api);
  return story;
}

std::vector<std::string> faultsTried(const Explanation& explanation) {
  std::vector<std::string> names;
  for (const auto& [fault, budget] : explanation.config.bounds.faults)
    names.emplace_back(nameOf(fault));
  return names;
}

reduce::Reductions reductionsOf(const Findings& findings) {
  reduce::Reductions used;
  for (const PodFinding& pod : findings.pods)
    used.insert(pod.explanation.reductions.begin(), pod.explanation.reductions.end());
  return used;
}

std::string failureText(const Findings& findings, const Explanation& explanation) {
  std::string text = explanation.lastMatched == 0
                         ? ""
                         : fmt::format("  matched up to event {}\n", explanation.lastMatched);
  if (!explanation.shown.empty())
    text += fmt::format("  event {} shows: {}\n", explanation.event, printable(explanation.shown));
  if (explanation.verdict == explain::Verdict::inconclusive) {
    if (!explanation.obstacle.empty()) return text + "  " + explanation.obstacle + "\n";
    return text + fmt::format("  the search for it was cut off ({}) after {}\n",
                              nameOf(explanation.cutoff), counted(explanation.states, "state"));
  }
  for (const std::string& next : explanation.couldShow)
    text += "  the model could show: " + printable(next) + "\n";
  for (const explain::Difference& difference : explanation.differences) {
    const std::string field = difference.label();
    const auto& [name, observed, modelled] = difference;
    text += printable(modelled.empty() ? fmt::format("  {}: {}", field, observed)
                                       : fmt::format("  {}: {} in the stream, {} in the model",
                                                     field, observed, modelled)) +
            "\n";
  }
  text += fmt::format(
      "  tried: up to {} more within {} changes before it, of {}\n"
      "  and no restart that the kubelet sees more than {} changes early\n",
      counted(static_cast<std::uint64_t>(findings.options.extraFaults), "fault"),
      explain::faultWindow, join(faultsTried(explanation), ", "), explain::restartWindow);
  if (!explanation.boundsContainers) return text;
  return text + fmt::format(
                    "  and, in so wide a pod, no exit or probe result more than {} changes of "
                    "containers early\n",
                    explain::containerWindow);
}

std::string headline(const PodFinding& pod) {
  const Explanation& explanation = pod.explanation;
  const std::string text = printable(fmt::format("{}/{} ({}): {}", pod.namespaceName, pod.name,
                                                 pod.uid, model::nameOf(explanation.verdict)));
  if (explanation.verdict != explain::Verdict::explained)
    return text + fmt::format(" at event {}", explanation.event);
  return explanation.causes.empty() ? text + ", with no fault" : text;
}

std::string details(const Findings& findings, const PodFinding& pod, bool steps) {
  const Explanation& explanation = pod.explanation;
  std::string text;
  if (findings.clusters.size() > 1) {
    text += fmt::format("  releases that fit: {}\n", fitText(findings, &pod));
    if (!explanation.causes.empty() || explanation.verdict != explain::Verdict::explained ||
        steps) {
      text += fmt::format("  on {}:\n", findings.clusters[pod.cluster].describe());
    }
  }
  for (const explain::Cause& cause : explanation.causes) {
    text += "  " + printable(cause.text) + "\n";
    if (cause.confirmation.empty()) continue;
    text +=
        "    This is an inference: the stream does not show it, and another fault may fit too.\n"
        "    To confirm it, look for " +
        cause.confirmation + ".\n";
  }
  if (steps) text += storyText(storyOf(explanation));
  return explanation.verdict == explain::Verdict::explained
             ? text
             : text + failureText(findings, explanation);
}

Json podJson(const Findings& findings, const PodFinding& pod, bool steps) {
  const Explanation& explanation = pod.explanation;
  Json json{{"uid", pod.uid},
            {"namespace", pod.namespaceName},
            {"name", pod.name},
            {"verdict", model::nameOf(explanation.verdict)},
            {"kubelet", findings.clusters[pod.cluster].kubelet().name()},
            {"events", pod.events},
            {"states", explanation.states},
            {"faults", Json::array()}};
  if (findings.clusters.size() > 1)
    json["releases"] = releasesOf(findings, findings.having(explain::Verdict::explained, &pod));
  for (const explain::Cause& cause : explanation.causes) {
    json["faults"].push_back({{"fault", nameOf(cause.fault)},
                              {"after", cause.after},
                              {"before", cause.before},
                              {"text", cause.text},
                              {"inferred", !cause.confirmation.empty()}});
    if (!cause.confirmation.empty()) json["faults"].back()["confirmation"] = cause.confirmation;
  }
  if (steps) json["path"] = storyJson(storyOf(explanation));
  if (explanation.verdict == explain::Verdict::explained) return json;

  json.update({{"event", explanation.event},
               {"lastMatched", explanation.lastMatched},
               {"shown", explanation.shown}});
  if (explanation.verdict == explain::Verdict::inconclusive) {
    if (explanation.cutoff != ir::Cutoff::none) json["stoppedBy"] = nameOf(explanation.cutoff);
    if (!explanation.obstacle.empty()) json["obstacle"] = explanation.obstacle;
    return json;
  }
  json.update({{"faultsTried", faultsTried(explanation)},
               {"couldShow", explanation.couldShow},
               {"differences", Json::array()}});
  if (explanation.boundsContainers) json["containerWindow"] = explain::containerWindow;
  for (const auto& [field, observed, modelled] : explanation.differences) {
    json["differences"].push_back({{"field", field}, {"observed", observed}, {"model", modelled}});
  }
  return json;
}

}  // namespace

std::string explanationText(const Findings& findings, bool steps) {
  std::string text;
  for (const PodFinding& pod : findings.pods)
    text += headline(pod) + "\n" + details(findings, pod, steps);
  const auto count = [&](explain::Verdict verdict) {
    return std::ranges::count(findings.pods, verdict,
                              [](const PodFinding& pod) { return pod.explanation.verdict; });
  };
  const bool one = findings.clusters.size() == 1;
  text += "\n" + reduce::describe(reductionsOf(findings));
  text += fmt::format(
      "\n{}{}: {} explained, {} rejected, {} inconclusive\n", counted(findings.pods.size(), "pod"),
      one ? " on " + findings.clusters.front().describe() : "", count(explain::Verdict::explained),
      count(explain::Verdict::rejected), count(explain::Verdict::inconclusive));
  return one ? text : text + "releases that fit every pod: " + fitText(findings, nullptr) + "\n";
}

std::string explanationPage(const Findings& findings) {
  std::vector<const PodFinding*> pods;
  pods.reserve(findings.pods.size());
  for (const PodFinding& pod : findings.pods) pods.push_back(&pod);
  std::ranges::stable_sort(pods, std::greater(), [](const PodFinding* pod) {
    return std::pair(pod->explanation.verdict != explain::Verdict::explained,
                     pod->explanation.causes.size());
  });
  std::vector<html::TitledStory> stories;
  for (const PodFinding* pod : pods) {
    html::TitledStory& story = stories.emplace_back(
        html::TitledStory{headline(*pod), split(details(findings, *pod, false), '\n')});
    const ir::Path& path = pod->explanation.path;
    if (stories.size() <= mostDiagrams && path.actions.size() <= mostStepsDrawn) {
      story.story = storyOf(pod->explanation);
    } else {
      story.notes.emplace_back(
          "Its steps are left out to keep this page small; --pod with --steps prints them.");
    }
  }
  return html::storiesPage("podproof explain", stories);
}

JunitCase junitCase(const Findings& findings, const PodFinding& pod) {
  using enum JunitCase::Status;
  const explain::Verdict verdict = pod.explanation.verdict;
  return {pod.namespaceName, pod.name,
          verdict == explain::Verdict::explained  ? passed
          : verdict == explain::Verdict::rejected ? failed
                                                  : error,
          headline(pod), details(findings, pod, false)};
}

Json explanationJson(const Findings& findings, bool steps) {
  Json json =
      findings.clusters.size() == 1
          ? header(findings.clusters.front())
          : Json{{"version", 1},
                 {"releases", releasesOf(findings, findings.having(explain::Verdict::explained))},
                 {"undecidedReleases",
                  releasesOf(findings, findings.having(explain::Verdict::inconclusive))}};
  json.update({{"maxFaults", findings.options.extraFaults},
               {"reductions", reduce::namesOf(reductionsOf(findings))},
               {"pods", Json::array()}});
  for (const PodFinding& pod : findings.pods) json["pods"].push_back(podJson(findings, pod, steps));
  return json;
}

}  // namespace podproof::report
