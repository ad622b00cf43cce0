#pragma once

#include <algorithm>
#include <optional>
#include <string>
#include <vector>

#include "bridge/exits.hpp"
#include "jobs/audit/known_bugs.hpp"
#include "jobs/audit/memory.hpp"
#include "results/audit.hpp"

namespace podproof::audit {

using model::Role;

/// The reason of the exit code 137 that the kubelet makes up for a container that it cannot find.
constexpr std::string_view unknownExit = bridge::endingOf(model::Exit::lost).reason;

/// The reason that it makes up for the containers that RestartAllContainers has removed.
constexpr std::string_view removedForRestart = "RestartingAllContainers";

/// What runtimes report for a container that died with its node.
inline bool lostWithNode(const kube::ContainerState& state) {
  return bridge::exitOf(state) == model::Exit::rebooted;
}

/// One container, seen across one event. What is absent is an empty value.
struct Member {
  Role role;
  const kube::Container& spec;
  const kube::ContainerStatus& status;
  const ContainerMemory& before;
  ContainerMemory& after;
  /// A new image, or a resize with RestartContainer, may replace it under any policy.
  bool respecified = false;

  bool isApp() const { return role == Role::app; }
  bool isEphemeral() const { return role == Role::ephemeral; }
  /// It has probes, and counts for the pod's readiness.
  bool serves() const { return role == Role::app || role == Role::sidecar; }
  bool running() const { return status.state.kind == kube::StateKind::running; }
  bool terminated() const { return status.state.kind == kube::StateKind::terminated; }
  bool waiting() const { return status.state.kind == kube::StateKind::waiting; }
  bool succeeded() const { return terminated() && status.state.exitCode == 0; }
  bool hasLastState() const { return status.lastState.kind == kube::StateKind::terminated; }
  bool wasRunning() const { return before.kind == kube::StateKind::running; }
  bool wasTerminated() const { return before.kind == kube::StateKind::terminated; }
  /// Waiting, with no sign of ever having run.
  bool fresh() const { return waiting() && !hasLastState(); }
  bool sameRun() const { return after.run != 0 && after.run == before.run; }
  bool keepsRunning() const { return running() && wasRunning() && sameRun(); }
  /// Another run than the newest that was shown before.
  bool newRun() const {
    return after.run != 0 && before.newestRun != 0 && after.run != before.newestRun;
  }
  /// How it ended, if it is terminated or waits after a termination. Otherwise null.
  const kube::ContainerState* stop() const {
    return terminated() ? &status.state : waiting() && hasLastState() ? &status.lastState : nullptr;
  }
};

/// What a rule has to say.
struct Evidence {
  std::string message;
  std::string before;
  std::string after;
  KnownBug bug;
  /// Where it is less than the rule's own.
  std::optional<Severity> severity;
};

/// One event of one pod, beside what was known of the pod. The rules read it and report to it.
class Step {
 public:
  Step(const kube::Event& event, const PodMemory& memory,
       const std::optional<model::Cluster>& cluster);
  Step(const Step&) = delete;

  const kube::Event& now;
  const PodMemory& before;
  PodMemory after;
  /// In the order in which they start, and then the ephemeral ones.
  std::vector<Member> members;
  std::vector<Finding> findings;

  bool isFirst() const { return !before.seen; }
  /// Versions of the pod may be missing before this one.
  bool followsGap() const {
    return now.type == kube::EventType::added || now.type == kube::EventType::listed;
  }
  bool isTerminal() const { return kube::isTerminal(now.phase); }
  /// The pod should be running. The event that deletes it still counts: it shows the status as it
  /// was, and is often the only one that tells how long that has lasted.
  bool isLive() const {
    return !isTerminal() && (!after.deleting || (!before.deleting && !isFirst() && !followsGap()));
  }
  /// The cluster is known to have the change, from its release or from the pod's own fields.
  bool surelyHas(model::Switch change) const;

  template <class Test>
  const Member* find(Test test) const {
    const auto found = std::ranges::find_if(members, test);
    return found == members.end() ? nullptr : &*found;
  }
  template <class Test>
  bool any(Test test) const {
    return find(test) != nullptr;
  }
  bool appRuns() const { return appRuns_; }
  /// A rule of the spec can restart all containers, whatever their policies.
  bool mayRestartAll() const { return mayRestartAll_; }
  /// Such a restart is under way, or an exit that calls for one is shown.
  bool restartsAllNow() const { return restartsAllNow_; }
  kube::RestartPolicy policyOf(const Member& member) const;
  /// Whether its policy and rules start the container again after this exit.
  bool restartsAfter(const Member& member, int exitCode) const;
  /// No policy, rule or change of the spec can give it a second run.
  bool runsAtMostOnce(const Member& member) const;

  /// For something that happens at this event. `member` is null for the pod as a whole.
  void report(Rule rule, const Member* member, Evidence evidence);
  /// For a state that can last: it is reported only at the event where it begins.
  void reportState(Rule rule, const Member* member, Evidence evidence);
  /// A finding at this event that is not reported yet.
  Finding draft(Rule rule, const Member* member, Evidence evidence) const;
  /// The same of severity error, and of no built-in rule.
  Finding findingOf(const Member* member, Evidence evidence) const;

 private:
  void addMembers();
  Member& addMember(Role role, const kube::Container& spec, const kube::ContainerStatus* status);
  void rememberPod();
  void rememberContainer(const Member& member) const;
  void rememberSpec(Member& member) const;

  const std::optional<model::Cluster>& cluster_;
  bool appRuns_ = false;
  bool mayRestartAll_ = false;
  bool restartsAllNow_ = false;
};

/// Names one run of a container by its ID, or else by its start; 0 if the state shows no run.
std::uint64_t runOf(const kube::ContainerState& state, const std::string& containerID);

/// The exit matches one of the container's RestartAllContainers rules.
bool restartsAll(const kube::Container& spec, const kube::ContainerState& exit);

/// "terminated (137, Error)".
std::string describeState(const ContainerMemory& container);
/// "Failed (Evicted)".
std::string describePhase(const PodMemory& pod);
/// "Ready True, ContainersReady False".
std::string describeReadiness(const PodMemory& pod);
inline std::string orNone(const std::string& text) { return text.empty() ? "none" : text; }
/// "45 s", "12 min".
std::string describeDuration(kube::Time seconds);

/// Evidence whose values are the container's states.
Evidence stateChange(const Member& member, std::string message, KnownBug bug = {},
                     std::optional<Severity> severity = {});
/// The same with the restart counts.
Evidence countChange(const Member& member, std::string message, KnownBug bug = {},
                     std::optional<Severity> severity = {});
/// Evidence whose values are the pod's phases.
Evidence phaseChange(const Step& step, std::string message, KnownBug bug = {},
                     std::optional<Severity> severity = {});
/// Evidence whose values are the pod's generations.
Evidence generationChange(const Step& step, std::string message, Severity severity);

// The rules, a file for each.
void checkPhase(Step& step);
void checkExits(Step& step);
void checkReruns(Step& step);
void checkRestarts(Step& step);
void checkRestartAll(Step& step);
void checkInit(Step& step);
void checkReadiness(Step& step);
void checkProgress(Step& step);
void checkStarts(Step& step);
void checkRequests(Step& step);
void checkResize(Step& step);
void checkSandbox(Step& step);
void checkGrace(Step& step);
void checkHooks(Step& step);
void checkFields(Step& step);

}  // namespace podproof::audit
