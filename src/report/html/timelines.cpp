#include "report/html/timelines.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "report/audit/groups.hpp"
#include "report/html/page.hpp"
#include "support/text.hpp"

namespace podproof::html {
namespace {

using Entry = Timelines::Entry;
using Timeline = Timelines::Timeline;

constexpr std::size_t mostPodsKept = 20'000;
constexpr std::size_t mostPodsWithFindings = 500;
constexpr std::size_t mostCleanPodsShown = 200;
constexpr std::size_t mostEntries = 60;
constexpr std::size_t mostFindingsOfPod = 40;

std::string describe(const kube::ContainerState& state) {
  const std::string reason = state.reason.empty() ? "" : " (" + state.reason + ")";
  switch (state.kind) {
    case kube::StateKind::none: return "no state";
    case kube::StateKind::waiting: return "waiting" + reason;
    case kube::StateKind::running: return "running";
    case kube::StateKind::terminated: break;
  }
  return fmt::format("exit {}{}", state.exitCode, reason);
}

std::string describe(const kube::Event& event) {
  std::string text(event.phase == kube::Phase::none ? "no phase" : nameOf(event.phase));
  if (!event.reason.empty()) text += " (" + event.reason + ")";
  if (event.condition("Ready") != nullptr)
    text += event.isTrue("Ready") ? ", Ready" : ", not Ready";
  if (event.isTrue("DisruptionTarget")) text += ", DisruptionTarget";
  if (event.deletionTimestamp) text += ", terminating";
  if (event.type == kube::EventType::deleted) text += ", removed";
  for (const auto* entries : {&event.initContainerStatuses, &event.containerStatuses,
                              &event.ephemeralContainerStatuses}) {
    for (const kube::ContainerStatus& entry : *entries) {
      text += fmt::format("; {}: {}", entry.name, describe(entry.state));
      if (entry.ready) text += ", ready";
      if (entry.lastState.kind != kube::StateKind::none)
        text += ", last " + describe(entry.lastState);
      if (entry.restartCount > 0) text += ", " + counted(entry.restartCount, "restart");
    }
  }
  return text;
}

std::string fullName(const std::string& namespaceName, const std::string& name) {
  return namespaceName.empty() ? name : namespaceName + "/" + name;
}

/// Drops the oldest entry that has no finding, and does not come just before one.
void shorten(std::vector<Entry>& entries) {
  const auto plain = std::ranges::adjacent_find(entries, [](const Entry& a, const Entry& b) {
    return a.findings.empty() && b.findings.empty();
  });
  if (plain != entries.end()) entries.erase(plain)->afterGap = true;
}

Markup findingBox(const audit::Finding& finding) {
  const std::string severity(nameOf(finding.severity));
  return element("div", {{"class", "finding " + severity}},
                 element("strong", fmt::format("{} {}", severity, finding.info().name)) +
                     lines(audit::linesOf(finding)));
}

Markup timelineSection(const Timeline& timeline) {
  Markup items;
  std::string before;
  kube::Time time = 0;
  for (const Entry& entry : timeline.entries) {
    if (entry.afterGap) items += element("li", element("small", "changes left out"));
    time = std::max(time, entry.time);
    Markup status = withChanges(entry.status, before.empty() ? entry.status : before);
    for (const audit::Finding& finding : entry.findings) status += findingBox(finding);
    items += element("li", {{"class", std::string(nameOf(entry.phase))}},
                     element("small", fmt::format("event {}{}", entry.event,
                                                  time == 0 ? "" : ", " + kube::formatTime(time))) +
                         element("div", status));
    before = entry.status;
  }
  const std::string verdict(timeline.worst ? nameOf(*timeline.worst) : "no findings");
  return element("details",
                 timeline.worst ? Markup::Attributes{{"open", ""}} : Markup::Attributes{},
                 element("summary", Markup(timeline.name + " ") +
                                        element("span", {{"class", verdict}}, verdict) + " " +
                                        element("small", timeline.uid)) +
                     element("ol", {{"class", "timeline"}}, items));
}

}  // namespace

Timeline& Timelines::timelineOf(const std::string& name, const std::string& uid) {
  const std::string& key = uid.empty() ? name : uid;
  if (const auto known = pods_.find(key); known != pods_.end()) return known->second;
  while (pods_.size() >= mostPodsKept) {
    if (!pods_.at(arrivals_.front()).worst) pods_.erase(arrivals_.front());
    arrivals_.pop_front();
  }
  arrivals_.push_back(key);
  return pods_[key] = {name, uid};
}

void Timelines::addFinding(const audit::Finding& finding) {
  // It can be about another pod than the event's, such as one on the same node.
  Timeline& timeline = timelineOf(fullName(finding.namespaceName, finding.pod), finding.uid);
  if (!timeline.worst) ++podsWithFindings_;
  const bool graver = !timeline.worst || finding.severity > *timeline.worst;
  if (!timeline.worst && podsWithFindings_ > mostPodsWithFindings) return;
  if (graver) timeline.worst = finding.severity;
  if (timeline.findings >= mostFindingsOfPod && !graver) return;
  if (timeline.entries.empty()) timeline.entries.push_back({finding.event, finding.time});
  timeline.entries.back().findings.push_back(finding);
  ++timeline.findings;
  ++findingsKept_;
}

void Timelines::add(const kube::Event& event, const std::vector<audit::Finding>& findings) {
  std::vector<Entry>& entries =
      timelineOf(fullName(event.namespaceName, event.name), event.uid).entries;
  std::string status = describe(event);
  if (entries.empty() || entries.back().status != status || !findings.empty())
    entries.push_back({event.number, event.latestTime(), event.phase, std::move(status)});
  if (entries.size() > mostEntries) shorten(entries);
  for (const audit::Finding& finding : findings) addFinding(finding);
}

std::string Timelines::page(const audit::Outcome& outcome) const {
  std::vector<const Timeline*> shown;
  shown.reserve(pods_.size());
  for (const auto& [key, timeline] : pods_) shown.push_back(&timeline);
  std::ranges::stable_sort(shown, [](const Timeline* a, const Timeline* b) {
    return std::tie(b->worst, a->name) < std::tie(a->worst, b->name);
  });
  const std::size_t withFindings = std::min(podsWithFindings_, mostPodsWithFindings);
  // Once findings are not kept, a pod could pass for one without any.
  const std::size_t clean = podsWithFindings_ > withFindings ? 0 : mostCleanPodsShown;
  shown.resize(std::min(shown.size(), withFindings + clean));

  std::vector<std::string> notes{summaryOf(outcome)};
  if (!outcome.error.empty()) notes.push_back(outcome.error);
  notes.insert(notes.end(), outcome.notices.begin(), outcome.notices.end());
  for (const auto& [rule, reason, partly] : outcome.skipped)
    notes.push_back(fmt::format("{}skipped {}: {}", partly ? "partly " : "", rule->name, reason));
  const std::uint64_t findings = outcome.findings[0] + outcome.findings[1] + outcome.findings[2];
  if (shown.size() < outcome.pods || findingsKept_ < findings) {
    notes.push_back(
        fmt::format("This page has {} of the pods and {} of the findings; --json has all findings.",
                    withCommas(shown.size()), withCommas(findingsKept_)));
  }
  Markup body = lines(notes);
  for (const Timeline* timeline : shown) body += timelineSection(*timeline);
  return html::page("podproof audit", body);
}

}  // namespace podproof::html
