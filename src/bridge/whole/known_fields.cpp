#include "bridge/whole/known_fields.hpp"

#include <algorithm>
#include <set>

#include "bridge/reasons.hpp"

namespace podproof::bridge {
namespace {

using Use = cel::Read::Use;
using Topic = Question::Topic;

constexpr int largestExitCode = 255;

/// With "container" for each list of containers, "entry" for each list of their statuses, and
/// "state" for the last state too.
const std::map<std::string, Use, std::less<>> knownFields = [] {
  std::map<std::string, Use, std::less<>> known;
  for (const char* path : {"",
                           "metadata",
                           "metadata.creationTimestamp",
                           "metadata.deletionTimestamp",
                           "metadata.finalizers",
                           "spec",
                           "spec.nodeName",
                           "spec.readinessGates",
                           "spec.schedulingGates",
                           "container.startupProbe",
                           "container.readinessProbe",
                           "container.livenessProbe",
                           "status",
                           "status.startTime",
                           "status.conditions.lastTransitionTime",
                           "entry.state",
                           "entry.state.waiting",
                           "entry.state.running",
                           "entry.state.running.startedAt",
                           "entry.state.terminated",
                           "entry.state.terminated.startedAt",
                           "entry.state.terminated.finishedAt",
                           "entry.state.terminated.containerID"})
    known[path] = Use::presence;
  for (const char* path : {"container", "entry", "status.conditions"}) known[path] = Use::size;
  for (const char* path :
       {"apiVersion", "kind", "metadata.generation", "spec.restartPolicy", "container.name",
        "status.phase", "status.reason", "status.observedGeneration", "status.conditions.type",
        "status.conditions.status", "entry.name", "entry.ready", "entry.started",
        "entry.restartCount", "entry.state.waiting.reason", "entry.state.terminated.reason",
        "entry.state.terminated.exitCode", "container.restartPolicy"})
    known[path] = Use::value;
  // These have an example's values.
  known["metadata.deletionGracePeriodSeconds"] = Use::emptiness;
  known["metadata.uid"] = known["entry.containerID"] = Use::sameness;
  return known;
}();

std::string inGeneral(std::string path) {
  static const std::vector<std::pair<std::string, std::string>> prefixes{
      {"spec.containers", "container"},          {"spec.initContainers", "container"},
      {"spec.ephemeralContainers", "container"}, {"status.containerStatuses", "entry"},
      {"status.initContainerStatuses", "entry"}, {"status.ephemeralContainerStatuses", "entry"},
      {"entry.lastState", "entry.state"}};
  for (const auto& [prefix, general] : prefixes) {
    if (path.starts_with(prefix)) path.replace(0, prefix.size(), general);
  }
  return path;
}

bool readsBelow(const cel::Rule& rule, const std::string& path) {
  return std::ranges::any_of(rule.reads,
                             [&](const cel::Read& read) { return read.path.starts_with(path); });
}

bool uses(const cel::Rule& rule, std::string_view general, Use least = Use::emptiness) {
  return std::ranges::any_of(rule.reads, [&](const cel::Read& read) {
    return read.use >= least && inGeneral(read.path) == general;
  });
}

bool usesExitCodes(const cel::Rule& rule, Use least = Use::emptiness) {
  return uses(rule, "entry.state.terminated.exitCode", least);
}

/// Two from each range that the rule's numbers cut the codes into, or all if it can tell more.
std::vector<std::string> errorCodesFor(const cel::Rule& rule) {
  std::set<std::int64_t> codes{1, 2};
  for (const std::int64_t number : rule.numbers) {
    if (number > 0 && number <= largestExitCode) codes.insert({number, number + 1, number + 2});
  }
  const bool needsAll = usesExitCodes(rule, Use::value);
  std::vector<std::string> texts;
  for (int code = 1; code <= largestExitCode; ++code) {
    if (needsAll || codes.contains(code)) texts.push_back(std::to_string(code));
  }
  return texts;
}

std::string inWords(const std::string& path, bool isKnownInPart) {
  static const std::map<std::string, std::string> parts{
      {"", "some fields of the whole Pod"},
      {"metadata.deletionGracePeriodSeconds", "the length of the grace period"},
      {"metadata.uid", "the form of a UID"},
      {"entry.containerID", "the form of a containerID"}};
  if (const auto part = parts.find(inGeneral(path)); part != parts.end()) return part->second;
  const bool isTime = std::ranges::any_of(std::array{"Timestamp", "Time", "At", ".time"},
                                          [&](auto end) { return path.ends_with(end); });
  return isTime ? "a clock, for " + path : isKnownInPart ? "some of what is in " + path : path;
}

model::ContainerStatus entrySeenBy(const cel::Rule& rule, const std::string& list,
                                   const model::ContainerStatus& entry) {
  const auto reads = [&](const char* field) { return readsBelow(rule, list + field); };
  model::ContainerStatus seen;
  if (!reads("")) return seen;
  seen.state = entry.state;
  // One that is terminated has to have some exit.
  seen.exit = reads(".state.terminated.")
                  ? entry.exit
                  : ir::pick(entry.terminated(), model::Exit::success, model::Exit::none);
  if (reads(".lastState") || reads(".state.waiting.reason")) seen.last = entry.last;
  if (reads(".restartCount") || usesExitCodes(rule)) seen.restarts = entry.restarts;
  if (reads(".containerID") || reads(".state.terminated.containerID"))
    seen.instance = entry.instance;
  if (reads(".ready")) seen.ready = entry.ready;
  if (reads(".started")) seen.started = entry.started;
  return seen;
}

}  // namespace

std::vector<std::string> lackedFor(const cel::Rule& rule, const model::Config& m) {
  std::set<std::string> lacked;
  for (const cel::Read& read : rule.reads) {
    const auto known = knownFields.find(inGeneral(read.path));
    if (known != knownFields.end() && read.use <= known->second) continue;
    lacked.insert(inWords(read.path, known != knownFields.end()));
  }
  const auto hasRules = [&](std::size_t i) {
    return !m.restartOn(i).empty() || !m.restartAllOn(i).empty();
  };
  if (usesExitCodes(rule, Use::sameness) && std::ranges::any_of(m.all(), hasRules))
    lacked.insert("the exit codes in restartPolicyRules");
  return {lacked.begin(), lacked.end()};
}

bool readsGeneration(const cel::Rule& rule) {
  return readsBelow(rule, "metadata.generation") || readsBelow(rule, "status.observedGeneration");
}

model::Api seenBy(const cel::Rule& rule, const model::Config& m, const model::Api& api) {
  const auto reads = [&](const char* path) { return readsBelow(rule, path); };
  model::Api seen = ir::cleared(api);
  if (reads("status.conditions")) {
    seen.status = api.status;
    seen.status.unready = model::Unready::ordinary;
  }
  const auto keep = [](bool wanted, auto& field, const auto& value) {
    field = wanted ? value : ir::cleared(value);
  };
  keep(reads("metadata.deletion"), seen.life, api.life);
  keep(reads("metadata.finalizers"), seen.finalizer, api.finalizer);
  keep(reads("metadata.generation"), seen.spec.generation, api.spec.generation);
  keep(reads("spec.nodeName") || reads("spec.schedulingGates") || reads("status.conditions"),
       seen.placement, api.placement);
  keep(reads("status.phase"), seen.status.phase, api.status.phase);
  keep(reads("status.reason"), seen.status.reason, api.status.reason);
  keep(reads("status.startTime") || reads("status.conditions"), seen.status.hasStartTime,
       api.status.hasStartTime);
  keep(reads("status.observedGeneration"), seen.status.observedGeneration,
       api.status.observedGeneration);
  for (const std::size_t i : m.all()) {
    keep(reads("spec.ephemeralContainers"), seen.spec.containers[i].added,
         api.spec.containers[i].added);
    const char* list = m.initializes(i)                ? "status.initContainerStatuses"
                       : m.role(i) == model::Role::app ? "status.containerStatuses"
                                                       : "status.ephemeralContainerStatuses";
    seen.status.containers[i] = entrySeenBy(rule, list, api.status.containers[i]);
  }
  return seen;
}

std::vector<std::string> answersFor(const cel::Rule& rule, const Question& question,
                                    std::vector<std::string> usual) {
  switch (question.topic) {
    case Topic::errorCode:
      if (usesExitCodes(rule)) return errorCodesFor(rule);
      break;
    case Topic::waitingReason:
      if (uses(rule, "entry.state.waiting.reason")) return usual;
      break;
    case Topic::rejection:
      if (!uses(rule, "status.reason")) break;
      std::ranges::copy_if(rule.strings, std::back_inserter(usual), [](const std::string& text) {
        return knownReason(text) == model::Reason::Rejected;
      });
      return usual;
    case Topic::scheduled:
    case Topic::closedGate:
      if (readsBelow(rule, "status.conditions")) return usual;
      break;
    case Topic::ruleCode: break;
  }
  return {usual[0]};
}

}  // namespace podproof::bridge
