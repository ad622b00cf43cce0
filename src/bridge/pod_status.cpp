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
                        ((holds && made.reason.empty()) || given->reason == made.reason);
    real.conditions.push_back(agrees ? *given : made);
  };
  real.conditions.reserve(8);
  for (const auto& [type, field, reason] : conditionFields) {
    const Truth value = (status.*field).value();
    if (value == Truth::True) add(type, true, "");
    if (value == Truth::False)
      add(type, false, reason != nullptr ? reason : unreadyReason(status, m));
  }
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
    const auto list = m.role(i) == model::Role::app ? &PodStatus::containerStatuses
                                                    : &PodStatus::initContainerStatuses;
    const ContainerStatus* given =
        known.real != nullptr
            ? find(known.real->*list, &ContainerStatus::name, m.pod.containers[i].name)
            : nullptr;
    const bool agrees =
        given != nullptr && ir::flatten(entry) == ir::flatten(known.abstract->containers[i]);
    (real.*list).push_back(agrees ? *given : writeEntry(entry, i, details));
  }
  std::ranges::sort(real.containerStatuses, {}, &ContainerStatus::name);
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
      (target->reason == disruptedByKubelet || target->reason == disruptedByPodGC);
  status.gate = !pod.readinessGates.empty() &&
                std::ranges::all_of(pod.readinessGates,
                                    [&](const std::string& gate) { return pod.isTrue(gate); });
  return status;
}

model::Api readApi(const kube::Event& pod) {
  model::Api api(0);
  api.life = readLife(pod);
  api.status = readPodFields(pod);
  for (const kube::Container* spec : containersOf(pod)) {
    const model::Role role =
        roleOf(*spec, api.status.containers.size() < pod.initContainers.size());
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
  writeConditions(real, status, details.m, known);
  writeEntries(real, status, details, known);
  return real;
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
  return wordFor(api.life, {"", "terminating, ", "held by a finalizer, "}) +
         describeStatus(m, api.status);
}

}  // namespace podproof::bridge
