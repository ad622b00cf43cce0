#include "jobs/node/resident.hpp"

#include <utility>

#include <algorithm>

#include "bridge/pod_status.hpp"
#include "bridge/shape.hpp"
#include "kube/node_api/pod_requests.hpp"

namespace podproof::node {

Resident::Resident(Life life, const Pod& real, const kube::Event& seen, bridge::Identity identity)
    : life_(std::move(life)),
      metadata_(real.metadata),
      identity_(std::move(identity)),
      shown_(life_.api()),
      written_(real.status),
      ownVersion_(seen.versionNumber()),
      isOver_(isTerminal(real.status.phase)) {
  // So that others' conditions are never taken for ones to remove.
  std::erase_if(written_.conditions, [](const Condition& condition) {
    return !std::set<std::string>{"PodScheduled", "PodReadyToStartContainers", "Initialized",
                                  "ContainersReady", "Ready"}
                .contains(condition.type);
  });
  if (!written_.podIP.empty()) identity_.podIP = written_.podIP;
  if (written_.phase != Phase::running) return;
  // Its init containers have had their time.
  for (Clock::time_point then = Clock::now() - std::chrono::hours(24);
       life_.api().status.phase.value() == model::Phase::Pending;) {
    if (life_.advance(then)) continue;
    const std::optional<Clock::time_point> next = life_.nextEvent();
    if (!next || *next > Clock::now()) break;
    then = *next;
  }
  shown_ = life_.api();
}

bool Resident::see(const kube::Event& seen) {
  Machine& machine = life_.machine();
  const model::Api api = life_.api();
  const bool wasLive = realLife_ == model::Life::live;
  realLife_ = std::max(realLife_, bridge::readLife(seen));
  if (realLife_ > api.life.value()) {
    life_.meet(machine.step(realLife_ == model::Life::terminating ? "client.delete"
                                                                  : "client.force-delete"));
  }
  const model::Status status = bridge::readPodFields(seen);
  if (!playsTrace_ && status.gate.value() != api.status.gate.value())
    life_.meet(machine.step("client.flip-gate"));
  if (seen.versionNumber() > ownVersion_ && !status.isReady().value() &&
      life_.meet(machine.step("node-controller.mark-unready"))) {
    for (Condition& condition : written_.conditions) {
      if (condition.type == "Ready") condition.status = ConditionStatus::isFalse;
    }
  }

  const std::vector<const kube::Container*> containers = bridge::containersOf(seen);
  for (std::size_t i = 0; i < identity_.images.size(); ++i) {
    if (std::exchange(identity_.images[i], containers[i]->image) != containers[i]->image)
      life_.meet(machine.step("client.change-image", i));
  }
  showsFinalizer_ = !seen.finalizers.empty();
  metadata_.generation = std::max<std::int64_t>(metadata_.generation, seen.generation);
  if (seen.activeDeadlineSeconds && seen.startTime != 0 &&
      std::exchange(deadlineSeconds_, seen.activeDeadlineSeconds) != seen.activeDeadlineSeconds) {
    const Time end{std::chrono::seconds(seen.startTime + deadlineSeconds_.value_or(0))};
    deadline_ = Clock::now() + (end - std::chrono::system_clock::now());
  }
  // What a client did is in the real pod already.
  shown_ = life_.api();
  return wasLive && realLife_ != model::Life::live;
}

std::optional<client::HttpRequest> Resident::nextRequest(Clock::time_point now, Time time) {
  if (isOver_) {
    if (realLife_ != model::Life::terminating) return {};
    realLife_ = model::Life::expired;
    return node_api::deletion(metadata_, false);
  }
  if (isGone()) return {};
  if (deadline_ && *deadline_ <= now) {
    deadline_.reset();
    life_.meet(life_.machine().step("node.pass-deadline"));
  }
  std::optional<client::HttpRequest> request = difference(time);
  while (!request && life_.advance(now)) {
    const model::Api api = life_.api();
    statusIsSent_ = !api.present().value() || ir::same(api.status, shown_.status).value();
    shown_ = api;
    request = difference(time);
  }
  return request ? request : difference(time);
}

std::optional<client::HttpRequest> Resident::difference(Time time) {
  if (!std::exchange(statusIsSent_, true)) {
    PodStatus status = bridge::nextStatus(life_.machine().config(), shown_, identity_, written_,
                                          time, life_.choices());
    life_.choices().open.clear();
    std::erase_if(status.conditions, [](auto& each) { return each.type == bridge::gateType; });
    // The real generation also rises for changes that the model does not have.
    if (status.observedGeneration != 0) {
      const int behind = shown_.spec.generation.value() - shown_.status.observedGeneration.value();
      status.observedGeneration = std::max<std::int64_t>(metadata_.generation - behind, 0);
    }
    if (status != written_) {
      const PodStatus before = std::exchange(written_, std::move(status));
      return node_api::statusChange(metadata_, before, written_);
    }
  }
  const bool holds = playsTrace_ && life_.followsPlan() && shown_.finalizer.value();
  if (holds != holdsFinalizer_ && (!holds || realLife_ == model::Life::live)) {
    holdsFinalizer_ = holds;
    return node_api::finalizerChange(metadata_, holds);
  }
  const model::Life wanted = std::min(shown_.life.value(), model::Life::expired);
  if (wanted <= realLife_) return {};
  // The next status may be written before the watch brings what the deletion does.
  if (realLife_ == model::Life::live && metadata_.generation > 0) ++metadata_.generation;
  realLife_ = wanted;
  return node_api::deletion(metadata_, wanted == model::Life::terminating);
}

std::optional<Clock::time_point> Resident::nextEvent() const {
  if (isOver_ || isGone()) return {};
  const std::optional<Clock::time_point> own = life_.nextEvent();
  return own && deadline_ ? std::min(own, deadline_) : own ? own : deadline_;
}

}  // namespace podproof::node
