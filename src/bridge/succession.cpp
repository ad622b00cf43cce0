#include "bridge/succession.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <random>

#include "bridge/container_status.hpp"
#include "bridge/pod_status.hpp"
#include "bridge/shape.hpp"

namespace podproof::bridge {
namespace {

using model::Exit;
using Topic = Question::Topic;

template <class Item>
const Item* findIn(const std::vector<Item>& items, const std::string& key,
                   std::string Item::*field) {
  const auto found = std::ranges::find(items, key, field);
  return found == items.end() ? nullptr : &*found;
}

class Succession {
 public:
  Succession(const model::Config& m, const model::Api& api, const Identity& pod,
             const PodStatus& previous, Time now, Choices& choices)
      : m_(m), api_(api), pod_(pod), previous_(previous), now_(now), choices_(choices) {}

  PodStatus status() {
    model::Status withoutEntries = api_.status;
    withoutEntries.containers.clear();
    PodStatus real = writeStatus(withoutEntries, {m_});
    if (api_.status.reason.value() == model::Reason::Rejected) {
      real.reason = choose({Topic::rejection}, {"OutOfcpu", "OutOfmemory", "OutOfpods",
                                                "NodeAffinity", "UnexpectedAdmissionError"});
    }
    real.message = messageOfEnding();
    if (real.startTime) real.startTime = previous_.startTime.value_or(now_);
    completeConditions(real.conditions);
    for (const std::size_t i : m_.all()) addEntry(real, i);
    std::ranges::sort(real.containerStatuses, {}, &ContainerStatus::name);
    return real;
  }

 private:
  std::string choose(const Question& question, std::vector<std::string> usual) {
    for (const int run : {question.run, Question::anyRun}) {
      const auto given = choices_.answers.find({question.topic, question.container, run});
      if (given == choices_.answers.end()) continue;
      const bool fits =
          question.topic != Topic::waitingReason || std::ranges::count(usual, given->second) > 0;
      return fits ? given->second : usual[0];
    }
    return choices_.open.try_emplace(question, std::move(usual)).first->second[0];
  }

  /// With the words by which `faultBehind` knows the cause.
  std::string messageOfEnding() const {
    switch (api_.status.reason.value()) {
      case model::Reason::Evicted: return "The node was low on resource: ephemeral-storage.";
      case model::Reason::Preempting: return "The pod was preempted to admit a critical pod.";
      case model::Reason::Terminated: return "The pod was stopped for a node shutdown.";
      case model::Reason::DeadlineExceeded: return "The pod was active for too long.";
      case model::Reason::Rejected: return "The kubelet did not admit the pod.";
      default: return "";
    }
  }

  void completeConditions(std::vector<Condition>& conditions) {
    const model::Status& status = api_.status;
    if (api_.placement.value() == model::Placement::gated) {
      conditions.push_back(conditionOf("PodScheduled", false, "SchedulingGated"));
    } else if (api_.bound().value() && !status.hasStartTime.value() &&
               (m_.placement() != model::Placement::bound ||
                choose({Topic::scheduled}, {"yes", "no"}) == "yes") &&
               std::ranges::count(conditions, "PodScheduled", &Condition::type) == 0) {
      conditions.push_back(conditionOf("PodScheduled", true));
    }
    if (m_.pod.readinessGate && !status.gate.value() &&
        choose({Topic::closedGate, 0, choices_.version}, {"no", "yes"}) == "no")
      std::erase_if(conditions, [](const Condition& each) { return each.type == gateType; });

    for (Condition& condition : conditions) {
      const Condition* before = findIn(previous_.conditions, condition.type, &Condition::type);
      const bool stays = before != nullptr && before->status == condition.status;
      condition.lastTransitionTime = stays ? before->lastTransitionTime : now_;
      // The node controller gives no reason.
      if (condition.type == "Ready" && status.containersReady.value() == model::Condition::True &&
          (!m_.pod.readinessGate || status.gate.value()))
        condition.reason.clear();
      if (condition.type != disruptionType) continue;
      condition.message = stays ? before->message : messageOfEnding();
      condition.reason = stays                    ? before->reason
                         : api_.collected.value() ? disruptedByPodGC
                         : api_.evicting.value()  ? disruptedByEvictionApi
                                                  : disruptedByKubelet;
    }
  }

  std::string idOf(std::size_t i, int instance) const {
    const std::string key = fmt::format("{}/{}/{}", pod_.uid, pod_.names[i], instance);
    std::seed_seq mixer(key.begin(), key.end());
    std::array<std::uint32_t, 8> words{};
    mixer.generate(words.begin(), words.end());
    std::string id = "containerd://";
    for (const std::uint32_t word : words) id += fmt::format("{:08x}", word);
    return id;
  }

  /// Of the run that `entry` has as its last state.
  std::string idOfLast(const ContainerStatus& entry, const ContainerStatus& was, std::size_t i) {
    const model::ContainerStatus& shown = api_.status.containers[i];
    if (isBetweenRuns(shown) && !entry.containerID.empty()) return entry.containerID;
    const bool followsDirectly = was.restartCount + 1 == entry.restartCount;
    if (followsDirectly && was.containerID != entry.containerID && !was.containerID.empty())
      return was.containerID;
    if (was.restartCount == entry.restartCount && was.lastState.reason == entry.lastState.reason &&
        was.lastState.containerID != entry.containerID && !was.lastState.containerID.empty())
      return was.lastState.containerID;
    return idOf(i, shown.instance.value() - 1);
  }

  static bool isBetweenRuns(const model::ContainerStatus& shown) {
    return shown.waiting().value() && shown.state.value() != model::Shown::created;
  }

  void completeRun(ContainerState& state, const std::string& id, const ContainerStatus& was) const {
    state.message.clear();
    const ContainerState* known = was.lastState.containerID == id ? &was.lastState
                                  : was.containerID == id         ? &was.state
                                                                  : nullptr;
    state.startedAt = known != nullptr ? known->startedAt.value_or(now_) : now_;
    if (!state.isTerminated()) return;
    state.containerID = id;
    state.finishedAt = known != nullptr ? known->finishedAt.value_or(now_) : now_;
  }

  void chooseCode(ContainerState& state, Exit exit, std::size_t i, int run) {
    if (exit != Exit::error && exit != Exit::retryable && exit != Exit::restartsAll) return;
    const Topic topic = exit == Exit::error ? Topic::errorCode : Topic::ruleCode;
    state.exitCode = std::stoi(choose({topic, i, run}, {std::to_string(state.exitCode)}));
  }

  std::vector<std::string> blockedReasons(std::size_t i) const {
    const Exit last = api_.status.containers[i].last.value();
    std::vector<std::string> reasons;
    if (last != Exit::none) reasons.emplace_back(blockedReason);
    if (m_.pod.containers[i].postStart) reasons.emplace_back("PostStartHookError");
    if (m_.allows(model::Fault::failedStart) || reasons.empty()) {
      reasons.insert(reasons.end(),
                     {"ErrImagePull", "ImagePullBackOff", "InvalidImageName", "ErrImageNeverPull",
                      "CreateContainerConfigError", "CreateContainerError", "RunContainerError"});
    }
    return reasons;
  }

  std::vector<ContainerStatus> PodStatus::*listOf(std::size_t i) const {
    return m_.initializes(i)                ? &PodStatus::initContainerStatuses
           : m_.role(i) == model::Role::app ? &PodStatus::containerStatuses
                                            : &PodStatus::ephemeralContainerStatuses;
  }

  void addEntry(PodStatus& real, std::size_t i) {
    const model::ContainerStatus& shown = api_.status.containers[i];
    if (shown.state.value() == model::Shown::absent) return;
    const ContainerStatus* earlier =
        findIn(previous_.*listOf(i), pod_.names[i], &ContainerStatus::name);
    const ContainerStatus was = earlier != nullptr ? *earlier : ContainerStatus();
    ContainerStatus entry = writeEntry(shown, i, {m_});
    entry.name = pod_.names[i];
    if (shown.instance.value() != 0) entry.containerID = idOf(i, shown.instance.value());
    const bool sameRun = !entry.containerID.empty() && entry.containerID == was.containerID;
    entry.image = sameRun ? was.image : pod_.images[i];

    // An exit that the kubelet makes up has no times.
    if (entry.state.startedAt) completeRun(entry.state, entry.containerID, was);
    if (entry.lastState.startedAt) completeRun(entry.lastState, idOfLast(entry, was, i), was);
    if (entry.state.isTerminated())
      chooseCode(entry.state, shown.exit.value(), i, entry.restartCount);
    chooseCode(entry.lastState, shown.last.value(), i,
               std::max(entry.restartCount - (isBetweenRuns(shown) ? 0 : 1), 0));
    if (shown.state.value() == model::Shown::blocked) {
      entry.state = {ContainerState::Kind::waiting,
                     choose({Topic::waitingReason, i, choices_.version}, blockedReasons(i))};
    }

    real.hostIP = pod_.hostIP;
    if (!entry.containerID.empty() || !previous_.podIP.empty()) real.podIP = pod_.podIP;
    (real.*listOf(i)).push_back(std::move(entry));
  }

  const model::Config& m_;
  const model::Api& api_;
  const Identity& pod_;
  const PodStatus& previous_;
  Time now_;
  Choices& choices_;
};

}  // namespace

PodStatus nextStatus(const model::Config& m, const model::Api& api, const Identity& pod,
                     const PodStatus& previous, Time now, Choices& choices) {
  return Succession(m, api, pod, previous, now, choices).status();
}

}  // namespace podproof::bridge
