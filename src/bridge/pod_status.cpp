#include "bridge/pod_status.hpp"

#include <algorithm>

#include "bridge/container_status.hpp"
#include "bridge/reasons.hpp"
#include "bridge/shape.hpp"
#include "model/names.hpp"

namespace podproof::bridge {
namespace {

using model::Life;
using model::Status;
using model::Unready;
using Truth = model::Condition;

/// The kubelet's conditions, in the order in which it writes them.
struct ConditionField {
  std::string_view type;
  model::Sym<Truth> Status::*field;
  /// When it is False. Null for those of readiness, whose reason is in the model.
  const char* reason;
};

constexpr auto conditionFields = std::to_array<ConditionField>({
    {"PodReadyToStartContainers", &Status::sandboxReady, ""},
    {"Initialized", &Status::initialized, "ContainersNotInitialized"},
    {"ContainersReady", &Status::containersReady, nullptr},
    {"Ready", &Status::ready, nullptr},
    {restartingType, &Status::allRestarting, ""},
});

template <class Item>
const Item* find(const std::vector<Item>& items, std::string Item::*key, std::string_view wanted) {
  const auto found = std::ranges::find(items, wanted, key);
  return found == items.end() ? nullptr : &*found;
}

Unready readUnready(const kube::Condition* condition) {
  for (const Unready unready : {Unready::PodCompleted, Unready::PodFailed}) {
    if (condition != nullptr && condition->reason == nameOf(unready)) return unready;
  }
  return Unready::ordinary;
}

model::ResizeConditions readResize(const kube::Event& pod) {
  using model::ResizePending;
  using model::ResizeProgress;
  model::ResizeConditions resize;
  if (const kube::Condition* pending = pod.condition(resizePendingType))
    resize.pending =
        pending->reason == "Infeasible" ? ResizePending::Infeasible : ResizePending::Deferred;
  if (const kube::Condition* progress = pod.condition(resizeProgressType))
    resize.progress = progress->reason.empty() ? ResizeProgress::ongoing : ResizeProgress::Error;
  return resize;
}

std::string unreadyReason(const Status& status, const model::Config& m) {
  if (m.pod.readinessGate && status.containersReady.value() == Truth::True)
    return "ReadinessGatesNotReady";
  const Unready unready = status.unready.value();
  return unready == Unready::ordinary ? "ContainersNotReady" : nameOf(unready);
}

void writeConditions(PodStatus& real, const Status& status, const model::Config& m,
                     const Known& known) {
  const auto add = [&](std::string_view type, bool holds, std::string reason) {
    const Condition made = conditionOf(type, holds, std::move(reason));
    const Condition* given =
        known.real != nullptr ? find(known.real->conditions, &Condition::type, type) : nullptr;
    const bool agrees = given != nullptr && given->status == made.status &&
                        ((holds && made.reason.empty() && type != resizeProgressType) ||
                         given->reason == made.reason);
    real.conditions.push_back(agrees ? *given : made);
  };
  real.conditions.reserve(8);
  for (const auto& [type, field, reason] : conditionFields) {
    const Truth value = (status.*field).value();
    if (value == Truth::True) add(type, true, "");
    if (value == Truth::False)
      add(type, false, reason != nullptr ? reason : unreadyReason(status, m));
  }
  const Resize resize = writeResize(status.resize);
  if (resize.pending) add(resizePendingType, true, resize.pending->reason);
  if (resize.inProgress) add(resizeProgressType, true, resize.inProgress->reason);
  if (status.initialized.value() != Truth::absent) add("PodScheduled", true, "");
  if (status.disruptionTarget.value()) add(disruptionType, true, std::string(disruptedByKubelet));
  if (m.pod.readinessGate) real.conditions.push_back(conditionOf(gateType, status.gate.value()));
}

void writeEntries(PodStatus& real, const Status& status, const Details& details,
                  const Known& known) {
  const model::Config& m = details.m;
  for (std::size_t i = 0; i < status.containers.size(); ++i) {
    const model::ContainerStatus& entry = status.containers[i];
    if (entry.state.value() == model::Shown::absent) continue;
    real.podIP = podIP;
    real.hostIP = hostIP;
    const auto list = m.initializes(i)                ? &PodStatus::initContainerStatuses
                      : m.role(i) == model::Role::app ? &PodStatus::containerStatuses
                                                      : &PodStatus::ephemeralContainerStatuses;
    const ContainerStatus* given =
        known.real != nullptr
            ? find(known.real->*list, &ContainerStatus::name, m.pod.containers[i].name)
            : nullptr;
    const bool agrees =
        given != nullptr && ir::flatten(entry) == ir::flatten(known.abstract->containers[i]);
    (real.*list).push_back(agrees ? *given : writeEntry(entry, i, details));
  }
  std::ranges::sort(real.containerStatuses, {}, &ContainerStatus::name);
  std::ranges::sort(real.ephemeralContainerStatuses, {}, &ContainerStatus::name);
}

}  // namespace

Life readLife(const kube::Event& pod) {
  if (pod.type == kube::EventType::deleted) return Life::gone;
  if (!pod.deletionTimestamp) return Life::live;
  return pod.graceIsOver() ? Life::expired : Life::terminating;
}

Status readPodFields(const kube::Event& pod) {
  Status status(0);
  // Both list the phases in one order, and a pod without one is Pending.
  status.phase = static_cast<model::Phase>(std::max(static_cast<int>(pod.phase) - 1, 0));
  status.reason = readReason(pod.reason);
  status.hasStartTime = pod.startTime != 0;
  for (const ConditionField& row : conditionFields) {
    if (const kube::Condition* condition = pod.condition(row.type))
      status.*row.field = condition->isTrue ? Truth::True : Truth::False;
  }
  status.unready = readUnready(pod.condition("Ready"));
  // Other actors set it too, and the model has none of them.
  const kube::Condition* target = pod.condition(disruptionType);
  status.disruptionTarget =
      target != nullptr && target->isTrue &&
      (target->reason == disruptedByKubelet || target->reason == disruptedByPodGC ||
       target->reason == disruptedByEvictionApi);
  status.resize = readResize(pod);
  status.observedGeneration = std::clamp(pod.observedGeneration, 0, model::generationLimit);
  status.gate = !pod.readinessGates.empty() &&
                std::ranges::all_of(pod.readinessGates,
                                    [&](const std::string& gate) { return pod.isTrue(gate); });
  return status;
}

model::Api readApi(const kube::Event& pod) {
  model::Api api(0);
  api.life = readLife(pod);
  api.status = readPodFields(pod);
  const model::PodShape shape = shapeOf(pod);
  for (const kube::Container* spec : containersOf(pod)) {
    const model::Role role = shape.containers[api.status.containers.size()].role;
    const kube::ContainerStatus* real = entryNamed(pod, spec->name);
    api.status.containers.push_back(real != nullptr ? readEntry(*real, role, spec->restartRules)
                                                    : model::ContainerStatus());
  }
  return api;
}

PodStatus writeStatus(const Status& status, const Details& details, const Known& known) {
  const std::string reason = writeReason(status.reason.value());
  PodStatus real{static_cast<Phase>(static_cast<int>(status.phase.value()) + 1), reason,
                 messageOf(reason)};
  if (known.real != nullptr && known.real->reason == reason) real.message = known.real->message;
  if (status.hasStartTime.value())
    real.startTime = known.real != nullptr ? known.real->startTime : epoch;
  real.observedGeneration = status.observedGeneration.value();
  writeConditions(real, status, details.m, known);
  writeEntries(real, status, details, known);
  return real;
}

Resize writeResize(const model::ResizeConditions& conditions) {
  Resize resize;
  if (const auto pending = conditions.pending.value(); pending != model::ResizePending::none)
    resize.pending = {nameOf(pending)};
  if (const auto progress = conditions.progress.value(); progress != model::ResizeProgress::none)
    resize.inProgress = {progress == model::ResizeProgress::Error ? "Error" : ""};
  return resize;
}

Condition conditionOf(std::string_view type, bool holds, std::string reason) {
  return {.type = std::string(type),
          .status = holds ? ConditionStatus::isTrue : ConditionStatus::isFalse,
          .reason = std::move(reason),
          .lastTransitionTime = epoch};
}

std::string describeStatus(const model::Config& m, const Status& status) {
  Words words{nameOf(status.phase.value())};
  if (status.reason.value() != model::Reason::none)
    words.back() += " (" + nameOf(status.reason.value()) + ")";
  addIf(words, status.initialized == Truth::False, "not Initialized");
  addIf(words, status.ready != Truth::absent, status.isReady().value() ? "Ready" : "not Ready");
  addIf(words, status.containersReady == Truth::True && !status.isReady(), "ContainersReady");
  addIf(words, status.disruptionTarget, "DisruptionTarget");
  addIf(words, status.gate, "gate open");
  addIf(words, status.allRestarting == Truth::True, std::string(restartingType));
  addIf(words, status.resize.pending != model::ResizePending::none,
        "resize " + nameOf(status.resize.pending.value()));
  addIf(words, status.resize.progress != model::ResizeProgress::none,
        wordFor(status.resize.progress, {"", "resize in progress", "resize in error"}));
  addIf(words, status.observedGeneration != 0,
        "observedGeneration " + std::to_string(status.observedGeneration.value()));
  return perContainer(m, {join(words, ", ")}, [&](std::size_t i) {
    return describeEntry(status.containers[i], m.role(i));
  });
}

std::string describeCopy(const model::Config& m, const model::PodCopy& pod) {
  return (pod.deleted.value() ? "deleted, " : "") + describeStatus(m, pod.status);
}

std::string describeApi(const model::Config& m, const model::Api& api) {
  if (api.replacementWritten.value()) return "another pod of this name, with this pod's status";
  if (!api.present().value()) return api.replaced.value() ? "another pod of this name" : "gone";
  const int generation = api.spec.generation.value();
  return wordFor(api.life, {"", "terminating, ", "held by a finalizer, "}) +
         wordFor(api.placement, {"", "not scheduled, ", "SchedulingGated, "}) +
         (generation > 1 ? "generation " + std::to_string(generation) + ", " : "") +
         describeStatus(m, api.status);
}

}  // namespace podproof::bridge
