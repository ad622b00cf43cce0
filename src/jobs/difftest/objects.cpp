#include "jobs/difftest/objects.hpp"

#include <algorithm>
#include <utility>

#include "model/names.hpp"

namespace podproof::difftest {
namespace {

using Kind = ContainerState::Kind;
using model::CallKind;
using model::Exit;
using model::Shown;

struct Ending {
  std::int32_t code;
  const char* reason;
};

/// In the order of `model::Exit`.
constexpr std::array<Ending, 8> endings{{{0, ""},
                                         {0, "Completed"},
                                         {1, "Error"},
                                         {137, "ContainerStatusUnknown"},
                                         {255, "Unknown"},
                                         {128, "StartError"},
                                         {0, ""},
                                         {42, "Error"}}};
constexpr const char* blockedReason = "CrashLoopBackOff";
constexpr const char* blockedMessage = "back-off 10s";
constexpr const char* podIP = "192.0.2.7";
constexpr const char* hostIP = "192.0.2.1";
constexpr std::size_t messageBytesPerPod = 12 * 1024;

template <class Enum>
std::size_t indexOf(const model::Sym<Enum>& value) {
  return static_cast<std::size_t>(value.value());
}

void spellAsRules(Container& container) {
  using enum RestartRule::Operator;
  if (container.restartPolicy != RestartPolicy::never)
    container.restartPolicyRules.push_back({notIn, {0}});
  if (container.restartPolicy == RestartPolicy::always)
    container.restartPolicyRules.push_back({in, {7, 0}});
  container.restartPolicy = RestartPolicy::never;
}

std::string messageOf(const std::string& reason) { return reason.empty() ? "" : reason + "!"; }

Exit exitOf(const ContainerState& state) {
  if (!state.isTerminated()) return Exit::none;
  for (std::size_t i = 1; i < endings.size(); ++i) {
    if (endings[i].code == state.exitCode && endings[i].reason == state.reason)
      return static_cast<Exit>(i);
  }
  return state.exitCode == 0 ? Exit::success : Exit::error;
}

std::string reasonOf(model::Reason reason) {
  return reason == model::Reason::none ? "" : nameOf(reason);
}

RestartPolicy policyOf(model::Policy policy) {
  constexpr std::array policies{RestartPolicy::always, RestartPolicy::onFailure,
                                RestartPolicy::never};
  return policies.at(static_cast<std::size_t>(policy));
}

Condition conditionOf(std::string_view type, bool holds, std::string reason = {}) {
  return {.type = std::string(type),
          .status = holds ? ConditionStatus::isTrue : ConditionStatus::isFalse,
          .reason = std::move(reason),
          .lastTransitionTime = epoch};
}

bool isTrue(const PodStatus& status, std::string_view type) {
  const Condition* found = status.condition(type);
  return found != nullptr && found->status == ConditionStatus::isTrue;
}

protocol::Call::Kind kindOf(CallKind kind) {
  using enum protocol::Call::Kind;
  constexpr std::array kinds{sync, set,      readiness, startup, terminate, removeOrphans,
                             wake, periodic, reply,     reset,   periodic};
  return kinds.at(static_cast<std::size_t>(kind));
}

}  // namespace

Objects::Objects(const model::Config& config, Identity identity)
    : m(config), identity_(std::move(identity)) {
  blank_.metadata = {identity_.name, "default", identity_.uid, "7"};
  blank_.metadata.isStatic = m.pod.isStatic;
  blank_.spec.restartPolicy = policyOf(m.pod.policy);
  if (m.pod.readinessGate) blank_.spec.readinessGates.emplace_back(gateType);
  for (const std::size_t i : m.all()) {
    const model::ContainerShape& shape = m.pod.containers[i];
    Container container{shape.name,
                        "example/" + shape.name,
                        {},
                        {},
                        !shape.startup.empty(),
                        !shape.readiness.empty(),
                        !shape.liveness.empty()};
    if (m.role(i) == model::Role::sidecar || m.policy(i) != m.pod.policy)
      container.restartPolicy = policyOf(m.policy(i));
    for (const Exit exit : m.restartOn(i)) {
      container.restartPolicy = policyOf(m.policy(i));
      container.restartPolicyRules.push_back(
          {RestartRule::Operator::in, {endings.at(static_cast<std::size_t>(exit)).code}});
    }
    if (identity_.usesRestartRules && container.restartPolicy && m.role(i) != model::Role::sidecar)
      spellAsRules(container);
    (m.role(i) == model::Role::app ? blank_.spec.containers : blank_.spec.initContainers)
        .push_back(container);
  }
}

std::string Objects::containerID(std::size_t container, int instance) const {
  return instance == 0 ? ""
                       : "runtime://" + identity_.uid + "-" + m.pod.containers[container].name +
                             "-" + std::to_string(instance);
}

// Times and messages depend only on what the model has, so they never tell two statuses apart.
ContainerInstance Objects::instanceOf(std::size_t i, const model::Sym<Exit>& exit) const {
  const Ending& ending = endings[indexOf(exit)];
  ContainerInstance instance{.exitCode = ending.code,
                             .reason = ending.reason,
                             .startedAt = epoch - std::chrono::seconds(200 + i)};
  if (exit.value() == Exit::none) return instance;
  instance.finishedAt = epoch - std::chrono::seconds(1 + indexOf(exit));
  instance.message = "exit " + std::to_string(ending.code);
  if (identity_.wordy) instance.message.resize(messageBytesPerPod + 1, '.');
  return instance;
}

ContainerState Objects::terminated(std::size_t i, const model::Sym<Exit>& exit,
                                   const std::string& id) const {
  if (exit.value() == Exit::none) return {};
  const ContainerInstance run = instanceOf(i, exit);
  if (exit.in(Exit::lost, Exit::invented).value())
    return {.kind = Kind::terminated, .reason = run.reason, .exitCode = run.exitCode};
  return {Kind::terminated,
          run.reason,
          run.message.substr(0, messageBytesPerPod / m.pod.containers.size()),
          run.exitCode,
          run.startedAt,
          run.finishedAt,
          id};
}

ContainerStatus Objects::entryOf(std::size_t i, const model::ContainerStatus& entry) const {
  const std::string& name = m.pod.containers[i].name;
  const std::string id = containerID(i, entry.instance.value());
  const Shown state = entry.state.value();
  ContainerStatus real{name,
                       terminated(i, entry.exit, id),
                       terminated(i, entry.last, state == Shown::blocked ? id : id + "-previous"),
                       entry.ready.value(),
                       entry.started.value(),
                       entry.restarts.value(),
                       id,
                       "example/" + name};
  if (state == Shown::running)
    real.state = {.kind = Kind::running, .startedAt = instanceOf(i, Exit::none).startedAt};
  if (entry.waiting().value()) real.state.kind = Kind::waiting;
  if (state == Shown::blocked) real.state = {Kind::waiting, blockedReason, blockedMessage};
  if (state == Shown::creating)
    real.state.reason =
        blank_.spec.initContainers.empty() ? "ContainerCreating" : "PodInitializing";
  return real;
}

void Objects::addConditions(PodStatus& real, const model::Status& status,
                            const Known& known) const {
  const auto add = [&](std::string_view type, const model::Sym<model::Condition>& value,
                       const std::string& reason) {
    if (value.value() == model::Condition::absent) return;
    const bool holds = value.value() == model::Condition::True;
    const bool isTarget = type == "DisruptionTarget";
    Condition made = conditionOf(type, holds, holds && !isTarget ? "" : reason);
    const Condition* given = known.real != nullptr ? known.real->condition(type) : nullptr;
    const bool agrees = given != nullptr && given->status == made.status &&
                        ((holds && !isTarget) || given->reason == made.reason);
    real.conditions.push_back(agrees ? *given : made);
  };
  const bool ordinary = status.unready.value() == model::Unready::ordinary;
  const std::string unready = ordinary ? "ContainersNotReady" : nameOf(status.unready.value());
  const bool gated =
      m.pod.readinessGate && status.containersReady.value() == model::Condition::True;
  add("PodReadyToStartContainers", status.sandboxReady, "");
  add("Initialized", status.initialized, "ContainersNotInitialized");
  add("ContainersReady", status.containersReady, unready);
  add("Ready", status.ready, gated ? "ReadinessGatesNotReady" : unready);
  if (status.initialized.value() != model::Condition::absent)
    add("PodScheduled", model::Condition::True, "");
  if (status.disruptionTarget.value())
    add("DisruptionTarget", model::Condition::True, "TerminationByKubelet");
  if (m.pod.readinessGate) real.conditions.push_back(conditionOf(gateType, status.gate.value()));
}

PodStatus Objects::statusOf(const model::Status& status, const Known& known) const {
  constexpr std::array phases{Phase::pending, Phase::running, Phase::succeeded, Phase::failed,
                              Phase::unknown};
  PodStatus real{phases[indexOf(status.phase)], reasonOf(status.reason.value()),
                 messageOf(reasonOf(status.reason.value()))};
  if (known.real != nullptr && known.real->reason == real.reason)
    real.message = known.real->message;
  if (status.hasStartTime.value())
    real.startTime = known.real != nullptr ? known.real->startTime : epoch;
  real.conditions.reserve(8);
  addConditions(real, status, known);
  for (std::size_t i = 0; i < status.containers.size(); ++i) {
    const model::ContainerStatus& entry = status.containers[i];
    if (entry.state.value() == Shown::absent) continue;
    real.podIP = podIP;
    real.hostIP = hostIP;
    const ContainerStatus* given =
        known.real != nullptr ? known.real->container(m.pod.containers[i].name) : nullptr;
    const bool agrees =
        given != nullptr && ir::flatten(entry) == ir::flatten(known.abstract->containers[i]);
    (m.role(i) == model::Role::app ? real.containerStatuses : real.initContainerStatuses)
        .push_back(agrees ? *given : entryOf(i, entry));
  }
  std::ranges::sort(real.containerStatuses, {}, &ContainerStatus::name);
  return real;
}

Pod Objects::podOf(const model::Status& status, bool deleted, const Known& known) const {
  Pod pod = blank_;
  pod.status = statusOf(status, known);
  pod.status.conditions.push_back(conditionOf(foreignType, true));
  if (deleted) pod.metadata.deletionTimestamp = epoch;
  return pod;
}

RuntimeStatus Objects::runtimeOf(const model::Call& call) const {
  using State = ContainerInstance::State;
  constexpr std::array states{State::unknown, State::running, State::exited, State::created,
                              State::unknown};
  constexpr std::array views{ProbeView::noWorker, ProbeView::noResult, ProbeView::unknown,
                             ProbeView::success, ProbeView::failure};
  RuntimeStatus runtime{call.runtime.sandboxReady.value(), {}, podIP, hostIP};
  for (std::size_t i = 0; i < call.views.size(); ++i) {
    const model::Record& record = call.runtime.containers[i];
    const model::ContainerView& view = call.views[i];
    RuntimeContainer& real = runtime.containers[m.pod.containers[i].name];
    real = {{},
            {},
            views[indexOf(view.readiness)],
            views[indexOf(view.startup)],
            record.predatesKubelet.value()};
    // A readiness probe is seeded with a failure.
    if (real.readiness == ProbeView::unknown) real.readiness = ProbeView::failure;
    if (view.startBlocked.value()) real.startError = StartError{blockedReason, blockedMessage};
    if (!record.exists().value()) continue;

    ContainerInstance newest = instanceOf(i, record.exit);
    newest.id = containerID(i, record.instance.value());
    newest.state = states[indexOf(record.state)];
    newest.restartCount = record.restarts.value();
    newest.inCurrentSandbox = record.inSandbox.value();
    real.instances.push_back(newest);
    if (record.previous.value() == Exit::none) continue;
    ContainerInstance& earlier = real.instances.emplace_back(instanceOf(i, record.previous));
    earlier.id = newest.id + "-previous";
    earlier.state = State::exited;
    earlier.restartCount = std::max(newest.restartCount - 1, 0);
    earlier.inCurrentSandbox = false;
  }
  return runtime;
}

protocol::Call Objects::callOf(const model::Call& call, const Known& known) const {
  constexpr std::array outcomes{ApiOutcome::ok, ApiOutcome::ok, ApiOutcome::notFound,
                                ApiOutcome::conflict, ApiOutcome::error};
  const CallKind kind = call.kind.value();
  protocol::Call real{kindOf(kind)};
  real.kubelet = m.cluster.kubelet().name();
  real.uid = identity_.uid;
  real.node = {call.couldRun.value(), call.reclaimed.value()};
  real.outcome = outcomes[indexOf(call.reply)];
  if (call.hasPod.value()) real.pod = podOf(call.pod.status, call.pod.deleted.value(), known);

  if (real.pod && (kind == CallKind::periodic || kind == CallKind::reply)) {
    real.pod->metadata.uid = apiUid();
    real.pod->metadata.isMirror = std::exchange(real.pod->metadata.isStatic, false);
  }
  // Another order is no drift.
  if (real.pod && kind == CallKind::periodic) {
    std::ranges::reverse(real.pod->status.containerStatuses);
    std::ranges::reverse(real.pod->status.initContainerStatuses);
  }

  const std::string reason = reasonOf(call.reason.value());
  if (call.reply.value() == model::Reply::otherUid) {
    real.pod.emplace(podOf(call.pod.status, false)).metadata.uid += "-replacement";
  } else if (kind == CallKind::readiness || kind == CallKind::startup) {
    real.pod = blank_;
    real.containerID =
        containerID(static_cast<std::size_t>(call.container.value()), call.instance.value());
    real.value = call.value.value();
  } else if (kind == CallKind::fail && reason.empty()) {
    // No call of the model: it offers the pod's own status to the cache.
    real.status = statusOf(call.pod.status);
  } else if (kind == CallKind::fail) {
    real.status = {Phase::failed, reason, messageOf(reason)};
  } else if (kind == CallKind::sync && real.pod) {
    real.runtime = runtimeOf(call);
    real.podIsTerminal = call.stopped.value();
    if (!reason.empty())
      real.eviction = Eviction{reason, messageOf(reason), call.disruptionTarget.value(),
                               call.reason.value() == model::Reason::Terminated};
    // Each call comes a second after the last.
    if (m.allows(model::Fault::deadline))
      real.pod->spec.activeDeadlineSeconds = call.pastDeadline.value() ? 1 : 1'000'000'000;
  }
  return real;
}

model::Status Objects::abstracted(const PodStatus& real) const {
  model::Status status(m.pod.containers.size());
  status.phase = static_cast<model::Phase>(std::max(static_cast<int>(real.phase) - 1, 0));
  const std::vector<std::string>& reasons = model::namesOf<model::Reason>();
  if (const auto found = std::ranges::find(reasons, real.reason); found != reasons.end()) {
    status.reason = static_cast<model::Reason>(found - reasons.begin());
  }
  const auto value = [&](std::string_view type) {
    return real.condition(type) == nullptr ? model::Condition::absent
                                           : model::condition(isTrue(real, type));
  };
  status.hasStartTime = real.startTime.has_value();
  status.sandboxReady = value("PodReadyToStartContainers");
  status.initialized = value("Initialized");
  status.containersReady = value("ContainersReady");
  status.ready = value("Ready");
  status.disruptionTarget = isTrue(real, "DisruptionTarget");
  status.gate = isTrue(real, gateType);
  for (const std::size_t i : m.all()) {
    const ContainerStatus* given = real.container(m.pod.containers[i].name);
    if (given == nullptr) continue;
    const Shown waiting = given->state.reason == blockedReason ? Shown::blocked
                          : given->state.reason.empty()        ? Shown::created
                                                               : Shown::creating;
    const Shown state = given->state.isRunning()      ? Shown::running
                        : given->state.isTerminated() ? Shown::terminated
                                                      : waiting;
    status.containers[i] = {state,
                            exitOf(given->state),
                            exitOf(given->lastState),
                            std::clamp(given->restartCount, 0, m.countLimit()),
                            0,
                            given->ready,
                            given->started.value_or(false)};
    for (int instance = 1; instance <= m.countLimit() + 1; ++instance) {
      if (given->containerID == containerID(i, instance)) status.containers[i].instance = instance;
    }
  }
  return status;
}

}  // namespace podproof::difftest
