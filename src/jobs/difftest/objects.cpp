#include "jobs/difftest/objects.hpp"

#include <algorithm>
#include <utility>

#include "bridge/exits.hpp"
#include "bridge/reasons.hpp"
#include "bridge/runtime.hpp"
#include "kube/reader.hpp"
#include "podproof/pod_json.hpp"

namespace podproof::difftest {
namespace {

using model::CallKind;

Container& containerIn(PodSpec& spec, std::size_t i) {
  const std::size_t inits = spec.initContainers.size();
  return i < inits ? spec.initContainers[i] : spec.containers[i - inits];
}

void spellAsRules(Container& container) {
  using enum RestartRule::Operator;
  if (container.restartPolicy != RestartPolicy::never)
    container.restartPolicyRules.push_back({notIn, {0}});
  if (container.restartPolicy == RestartPolicy::always)
    container.restartPolicyRules.push_back({in, {7, 0}});
  container.restartPolicy = RestartPolicy::never;
}

}  // namespace

protocol::Call::Kind kindOf(CallKind kind) {
  using enum protocol::Call::Kind;
  constexpr std::array kinds{sync, set,      readiness, startup, terminate, removeOrphans,
                             wake, periodic, reply,     reset,   set};
  return kinds.at(static_cast<std::size_t>(kind));
}

model::Status generatedBy(const model::Config& m, model::Manager manager, const model::Call& sync) {
  model::Status status = applyCall(m, manager, sync);
  status.hasStartTime = false;
  status.observedGeneration = 0;
  return status;
}

Objects::Objects(const model::Config& config, Identity identity)
    : m(config),
      identity_(std::move(identity)),
      details_{config, identity_.uid, identity_.wordy},
      blank_{{identity_.name, "default", identity_.uid, "7"}, bridge::specOf(config)} {
  blank_.metadata.isStatic = m.pod.isStatic;
  for (const std::size_t i : m.all()) {
    if (m.role(i) == model::Role::ephemeral) continue;
    Container& container = containerIn(blank_.spec, i);
    if (identity_.usesRestartRules && container.restartPolicy && m.role(i) != model::Role::sidecar)
      spellAsRules(container);
  }
}

PodStatus Objects::statusOf(const model::Status& status, const Known& known) const {
  return bridge::writeStatus(status, details_, known);
}

Pod Objects::podOf(const model::Status& status, bool deleted, const Known& known) const {
  Pod pod = blank_;
  pod.status = statusOf(status, known);
  pod.status.conditions.push_back(bridge::conditionOf(foreignType, true));
  if (deleted) pod.metadata.deletionTimestamp = epoch;
  return pod;
}

protocol::Call Objects::callOf(const model::Call& call, const Known& known) const {
  constexpr std::array outcomes{ApiOutcome::ok, ApiOutcome::ok, ApiOutcome::notFound,
                                ApiOutcome::conflict, ApiOutcome::error};
  const CallKind kind = call.kind.value();
  protocol::Call real{kindOf(kind)};
  real.kubelet = m.cluster.kubelet().name();
  real.uid = identity_.uid;
  real.node = {call.couldRun.value(), call.reclaimed.value()};
  real.outcome = outcomes.at(static_cast<std::size_t>(call.reply.value()));
  if (call.hasPod.value())
    real.pod = podOf(call.pod.status, call.pod.deleted.value(),
                     kind == CallKind::sandboxReady ? Known() : known);

  if (real.pod) {
    real.pod->metadata.generation = call.pod.spec.generation.value();
    std::vector<Container>& ephemeral = real.pod->spec.ephemeralContainers;
    for (const std::size_t i : m.inRole(model::Role::ephemeral)) {
      if (!call.pod.spec.containers[i].added.value())
        std::erase_if(ephemeral, [&](auto& spec) { return spec.name == m.pod.containers[i].name; });
    }
  }
  if (real.pod && (kind == CallKind::periodic || kind == CallKind::reply)) {
    real.pod->metadata.uid = apiUid();
    real.pod->metadata.isMirror = std::exchange(real.pod->metadata.isStatic, false);
  }
  // Another order is no drift.
  if (real.pod && kind == CallKind::periodic) {
    std::ranges::reverse(real.pod->status.containerStatuses);
    std::ranges::reverse(real.pod->status.initContainerStatuses);
  }

  const std::string reason = bridge::writeReason(call.reason.value());
  if (call.reply.value() == model::Reply::otherUid) {
    real.pod.emplace(podOf(call.pod.status, false)).metadata.uid += "-replacement";
  } else if (kind == CallKind::readiness || kind == CallKind::startup) {
    real.pod = blank_;
    real.containerID = details_.containerID(static_cast<std::size_t>(call.container.value()),
                                            call.instance.value());
    real.value = call.value.value();
  } else if (kind == CallKind::sandboxReady && real.pod) {
    real.status = known.real != nullptr ? *known.real : real.pod->status;
    const Condition ready = bridge::conditionOf("PodReadyToStartContainers", true);
    std::erase_if(real.status.conditions, [&](auto& old) { return old.type == ready.type; });
    real.status.conditions.push_back(ready);
  } else if (kind == CallKind::fail && reason.empty()) {
    // No call of the model: it offers the pod's own status to the cache.
    real.status = statusOf(call.pod.status);
  } else if (kind == CallKind::fail) {
    real.status = {Phase::failed, reason, bridge::messageOf(reason)};
  } else if (kind == CallKind::sync && real.pod) {
    real.runtime = bridge::writeRuntime(call.runtime, call.views, details_);
    real.runtime.resize = bridge::writeResize(call.resize);
    real.podIsTerminal = call.stopped.value();
    if (!reason.empty())
      real.eviction = Eviction{reason, bridge::messageOf(reason), call.disruptionTarget.value(),
                               call.reason.value() == model::Reason::Terminated};
    // Each call comes a second after the last.
    if (m.allows(model::Fault::deadline))
      real.pod->spec.activeDeadlineSeconds = call.pastDeadline.value() ? 1 : 1'000'000'000;
  }
  return real;
}

void Objects::replaceBySet(protocol::Call& sync, const model::Status& generated,
                           const Known& cached) const {
  sync.kind = protocol::Call::Kind::set;
  // With the subject's own words, or it would take other words for a change.
  sync.status = podOf(generated, false, cached).status;
  for (Condition& condition : sync.status.conditions) {
    const Condition* old = cached.real != nullptr
                               ? cached.real->condition(condition.type)
                               : sync.pod.value().status.condition(condition.type);
    // The subject stamps all but those of a resize, which the kubelet stamps as it makes them.
    if (!condition.type.starts_with("PodResize")) {
      condition.lastTransitionTime.reset();
    } else {
      condition.lastTransitionTime = old != nullptr ? old->lastTransitionTime : sync.now;
    }
  }
}

model::Status Objects::abstracted(const PodStatus& real) const {
  Pod pod{blank_.metadata, blank_.spec, real};
  // Only these codes are of their classes here, whatever else a rule restarts.
  for (const std::size_t i : m.all()) {
    if (m.role(i) == model::Role::ephemeral) continue;
    containerIn(pod.spec, i).restartPolicyRules = {
        {RestartRule::Operator::in, {bridge::endingOf(model::Exit::retryable).code}},
        {RestartRule::Operator::in,
         {bridge::endingOf(model::Exit::restartsAll).code},
         RestartRule::Action::restartAllContainers}};
  }
  model::Status status(0);
  kube::readEventsFromBytes(
      "the status manager's pod", printPod(pod),
      [&](const kube::Event& seen) { status = bridge::readApi(seen).status; });
  for (const std::size_t i : m.all()) {
    const ContainerStatus* given = real.container(m.pod.containers[i].name);
    model::ContainerStatus& entry = status.containers[i];
    entry.restarts = std::min(entry.restarts.value(), m.countLimit());
    for (int instance = 1; given != nullptr && instance <= m.countLimit() + 1; ++instance) {
      if (given->containerID == details_.containerID(i, instance)) entry.instance = instance;
    }
  }
  return status;
}

}  // namespace podproof::difftest
