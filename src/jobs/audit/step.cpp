#include "jobs/audit/step.hpp"

#include <fmt/core.h>

#include "bridge/container_status.hpp"
#include "bridge/pod_status.hpp"
#include "bridge/shape.hpp"

namespace podproof::audit {
namespace {

using kube::StateKind;
using kube::Time;

std::uint64_t hashOf(const std::string& text) {
  return text.empty() ? 0 : std::hash<std::string>()(text);
}

std::uint32_t shortHashOf(const std::string& text) {
  return static_cast<std::uint32_t>(hashOf(text));
}

std::uint32_t hashOf(const kube::Resources& resources) {
  std::uint32_t hash = 0;
  for (const std::string* quantity : {&resources.cpuRequest, &resources.cpuLimit,
                                      &resources.memoryRequest, &resources.memoryLimit}) {
    hash = hash * 31 + shortHashOf(*quantity);
  }
  return hash;
}

template <class Entry>
const Entry* named(const std::vector<Entry>& entries, const std::string& name) {
  const auto found = std::ranges::find(entries, name, &Entry::name);
  return found == entries.end() ? nullptr : &*found;
}

bool isResizing(const kube::Event& event) {
  return !event.resize.empty() || event.isTrue("PodResizeInProgress") ||
         event.isTrue("PodResizePending");
}

/// Since when a container has been stopped, or running but not started. It errs on the late side:
/// after an outage, the kubelet learns of an exit long after it happened.
Time idleSince(const Step& step, const Member& member) {
  const kube::ContainerState* stop = member.stop();
  const bool starting = member.running() && member.status.started == false;
  if (stop == nullptr && !starting) return 0;
  if (member.before.idleSince != 0 && !member.newRun() && starting == member.wasRunning() &&
      member.before.restartCount == member.status.restartCount) {
    return member.before.idleSince;
  }
  const Time began = starting ? member.status.state.startedAt : stop->finishedAt;
  const bool sawItBegin = !step.isFirst() && !step.followsGap();
  if (sawItBegin || began == 0 || lostWithNode(member.status.state)) return step.after.clock;
  const kube::Condition* noticed = step.now.condition("ContainersReady");
  return std::max(began, noticed != nullptr ? noticed->lastTransitionTime : 0);
}

}  // namespace

Step::Step(const kube::Event& event, const PodMemory& memory,
           const std::optional<model::Cluster>& cluster)
    : now(event), before(memory), cluster_(cluster) {
  addMembers();
  rememberPod();
  restartsAllNow_ = after.restartingAll;
  for (Member& member : members) {
    rememberContainer(member);
    rememberSpec(member);
    restartsAllNow_ |= restartsAll(member.spec, member.status.state);
    appRuns_ |= member.isApp() && member.running();
    mayRestartAll_ |=
        std::ranges::any_of(member.spec.restartRules, &kube::RestartRule::restartsAll);
    after.stoppedByDeletion |= after.deleting && member.terminated() && !member.wasTerminated();
  }
}

void Step::addMembers() {
  // Members refer to the entries of `after`, which therefore must not move.
  const std::size_t count =
      now.initContainers.size() +
      (now.containers.empty() ? now.containerStatuses.size() + now.ephemeralContainerStatuses.size()
                              : now.containers.size() + now.ephemeralContainers.size());
  after.containers.reserve(count);
  members.reserve(count);
  for (const kube::Container& spec : now.initContainers) {
    addMember(bridge::roleOf(spec, true), spec, named(now.initContainerStatuses, spec.name));
  }
  for (const kube::Container& spec : now.containers) {
    addMember(Role::app, spec, named(now.containerStatuses, spec.name));
  }
  if (!now.containers.empty()) {
    for (const kube::Container& spec : now.ephemeralContainers) {
      addMember(Role::ephemeral, spec, named(now.ephemeralContainerStatuses, spec.name));
    }
    return;
  }
  // Where the spec was trimmed away, init containers cannot be told from sidecars and are left out.
  static const kube::Container unknownSpec;
  for (const auto& status : now.containerStatuses) addMember(Role::app, unknownSpec, &status);
  for (const auto& status : now.ephemeralContainerStatuses) {
    addMember(Role::ephemeral, unknownSpec, &status);
  }
}

Member& Step::addMember(Role role, const kube::Container& spec,
                        const kube::ContainerStatus* status) {
  static const kube::ContainerStatus noStatus;
  static const ContainerMemory noMemory;
  ContainerMemory& next = after.containers.emplace_back();
  next.listed = status != nullptr;
  next.name = next.listed ? status->name : spec.name;
  const ContainerMemory* known = named(before.containers, next.name);
  members.push_back(
      {role, spec, next.listed ? *status : noStatus, known != nullptr ? *known : noMemory, next});
  return members.back();
}

void Step::rememberPod() {
  after.reason = now.reason;
  after.nodeName = now.nodeName;
  after.podIP = now.podIP;
  after.version = now.versionNumber();
  after.clock = std::max(before.clock, now.latestTime());
  after.startTime = now.startTime;
  after.reported = before.reported;
  after.gracePeriod = now.deletionGracePeriodSeconds;
  after.phase = now.phase == kube::Phase::none ? before.phase : now.phase;
  after.shown = bridge::readPodFields(now);
  after.gatesOpen = now.readinessGates.empty() || after.shown.gate.value();
  after.resizing = isResizing(now);
  after.deleting = now.deletionTimestamp.has_value();
  after.restartingAll = now.isTrue("AllContainersRestarting");
  after.disrupted = now.isTrue(bridge::disruptionType);
  after.generation = now.generation;
  after.observedGeneration = now.observedGeneration;
  for (const kube::SchedulingGate& gate : now.schedulingGates) {
    after.schedulingGates |= 1U << (hashOf(gate.name) % 32);
    ++after.schedulingGateCount;
  }
  after.stoppedByDeletion = before.stoppedByDeletion;
  after.seen = true;
}

void Step::rememberContainer(const Member& member) const {
  const kube::ContainerStatus& status = member.status;
  const ContainerMemory& known = member.before;
  ContainerMemory& next = member.after;
  next.kind = status.state.kind;
  next.reason = status.state.reason;
  next.exitCode = status.state.exitCode;
  next.restartCount = status.restartCount;
  if (next.listed) next.shown = bridge::readEntry(status, member.role, member.spec.restartRules);
  next.started = status.started;
  if (member.hasLastState()) {
    next.lastReason = status.lastState.reason;
    next.lastExitCode = status.lastState.exitCode;
  }

  next.run = runOf(status.state, status.containerID);
  next.newestRun = next.run != 0 ? next.run : known.newestRun;
  const kube::ContainerState* stop = member.stop();
  const std::uint64_t ended =
      stop == nullptr || stop->reason == unknownExit ? 0 : runOf(*stop, status.containerID);
  next.endedRun = ended != 0 ? ended : known.endedRun;
  next.endedCode = ended != 0 ? stop->exitCode : known.endedCode;

  next.actualResources = hashOf(status.resources);
  next.idleSince = idleSince(*this, member);
}

void Step::rememberSpec(Member& member) const {
  const ContainerMemory& known = member.before;
  ContainerMemory& next = member.after;
  next.image = shortHashOf(member.spec.image);
  next.imageOfRun = member.sameRun() ? known.imageOfRun : next.image;
  next.wantedResources = hashOf(member.spec.resources);

  const bool resizeRestarts = std::ranges::any_of(member.spec.resizePolicy, [](const auto& policy) {
    return policy.restartPolicy == "RestartContainer";
  });
  int owed = known.restartsOwed;
  if (isFirst()) {
    // The change may have come just before the stream began.
    owed = (now.observedGeneration != 0 && now.observedGeneration < now.generation) ||
           (resizeRestarts && after.resizing);
  } else {
    owed += known.image != 0 && known.image != next.image;
    owed += resizeRestarts && known.wantedResources != next.wantedResources;
  }
  member.respecified = owed > 0 && !member.isEphemeral();
  next.restartsOwed = static_cast<std::uint8_t>(std::clamp(owed - member.newRun(), 0, UINT8_MAX));
}

bool Step::surelyHas(model::Switch change) const {
  if (cluster_) return cluster_->has(change);
  static const model::Release firstWithSandboxCondition =
      model::Release::firstToOffer(model::Switch::sandboxCondition);
  return after.shown.sandboxReady.value() != model::Condition::absent &&
         firstWithSandboxCondition.has(change);
}

kube::RestartPolicy Step::policyOf(const Member& member) const {
  if (member.isEphemeral()) return kube::RestartPolicy::never;
  return member.spec.restartPolicy.value_or(now.restartPolicy);
}

bool Step::restartsAfter(const Member& member, int exitCode) const {
  for (const kube::RestartRule& rule : member.spec.restartRules) {
    if (rule.matches(exitCode)) return true;
  }
  const kube::RestartPolicy policy = policyOf(member);
  return policy == kube::RestartPolicy::always ||
         (policy == kube::RestartPolicy::onFailure && exitCode != 0);
}

bool Step::runsAtMostOnce(const Member& member) const {
  return policyOf(member) == kube::RestartPolicy::never && member.spec.restartRules.empty() &&
         !member.respecified && (member.isEphemeral() || !mayRestartAll_);
}

Finding Step::findingOf(const Member* member, Evidence evidence) const {
  if (evidence.bug.fix && surelyHas(*evidence.bug.fix)) evidence.bug = {};
  return {.rule = Rule::count,
          .severity = Severity::error,
          .uid = now.uid,
          .namespaceName = now.namespaceName,
          .pod = now.name,
          .container = member != nullptr ? member->after.name : "",
          .event = now.number,
          .file = now.file,
          .line = now.line,
          .time = after.clock,
          .message = std::move(evidence.message),
          .before = isFirst() ? "" : std::move(evidence.before),
          .after = std::move(evidence.after),
          .upstream = cite(evidence.bug, cluster_)};
}

Finding Step::draft(Rule rule, const Member* member, Evidence evidence) const {
  const Severity severity = evidence.severity.value_or(infoOf(rule).severity);
  Finding finding = findingOf(member, std::move(evidence));
  finding.rule = rule;
  finding.severity = severity;
  finding.repeat = after.reported[static_cast<std::size_t>(severity)].has(rule);
  return finding;
}

void Step::report(Rule rule, const Member* member, Evidence evidence) {
  findings.push_back(draft(rule, member, std::move(evidence)));
  after.reported[static_cast<std::size_t>(findings.back().severity)].add(rule);
}

void Step::reportState(Rule rule, const Member* member, Evidence evidence) {
  RuleSet& broken = member != nullptr ? member->after.broken : after.broken;
  const bool known =
      broken.has(rule) || (member != nullptr ? member->before.broken : before.broken).has(rule);
  broken.add(rule);
  if (!known) report(rule, member, std::move(evidence));
}

std::uint64_t runOf(const kube::ContainerState& state, const std::string& containerID) {
  if (state.kind == StateKind::running) {
    return containerID.empty() ? state.startedAt : hashOf(containerID);
  }
  if (state.kind != StateKind::terminated) return 0;
  if (!state.containerID.empty()) return hashOf(state.containerID);
  // The terminations that the kubelet makes up have no times, and the ID beside them is stale.
  if (state.reason.empty() && state.startedAt == 0) return 0;
  if (state.reason == unknownExit || state.reason == removedForRestart) return 0;
  return containerID.empty() ? state.startedAt : hashOf(containerID);
}

bool restartsAll(const kube::Container& spec, const kube::ContainerState& exit) {
  return exit.kind == StateKind::terminated &&
         std::ranges::any_of(spec.restartRules, [&](const kube::RestartRule& rule) {
           return rule.restartsAll && rule.matches(exit.exitCode);
         });
}

std::string describeState(const ContainerMemory& container) {
  const std::string& reason = container.reason;
  switch (container.kind) {
    case StateKind::running: return "running";
    case StateKind::waiting:
      return reason.empty() ? "waiting" : fmt::format("waiting ({})", reason);
    case StateKind::terminated:
      return fmt::format("terminated ({}, {})", container.exitCode,
                         reason.empty() ? "no reason" : reason);
    case StateKind::none: break;
  }
  return container.listed ? "no state" : "no status";
}

std::string describePhase(const PodMemory& pod) {
  const std::string_view phase = pod.phase == kube::Phase::none ? "no phase" : nameOf(pod.phase);
  return pod.reason.empty() ? std::string(phase) : fmt::format("{} ({})", phase, pod.reason);
}

std::string describeReadiness(const PodMemory& pod) {
  return fmt::format("Ready {}, ContainersReady {}", pod.ready() ? "True" : "False",
                     pod.containersReady() ? "True" : "False");
}

std::string describeDuration(Time seconds) {
  return seconds < 300 ? fmt::format("{} s", seconds) : fmt::format("{} min", seconds / 60);
}

Evidence stateChange(const Member& member, std::string message, KnownBug bug,
                     std::optional<Severity> severity) {
  return {std::move(message), describeState(member.before), describeState(member.after), bug,
          severity};
}

Evidence countChange(const Member& member, std::string message, KnownBug bug,
                     std::optional<Severity> severity) {
  const auto describe = [](const ContainerMemory& container) {
    return fmt::format("{}, restartCount {}", describeState(container), container.restartCount);
  };
  return {std::move(message), describe(member.before), describe(member.after), bug, severity};
}

Evidence phaseChange(const Step& step, std::string message, KnownBug bug,
                     std::optional<Severity> severity) {
  return {std::move(message), describePhase(step.before), describePhase(step.after), bug, severity};
}

Evidence generationChange(const Step& step, std::string message, Severity severity) {
  const auto describe = [](const PodMemory& pod) {
    return fmt::format("generation {}, observedGeneration {}", pod.generation,
                       pod.observedGeneration);
  };
  return {std::move(message), describe(step.before), describe(step.after), {}, severity};
}

}  // namespace podproof::audit
