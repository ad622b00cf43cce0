#include "agent.hpp"

#include <utility>

using namespace podproof;

Agent::Agent(ApiClient& api) : manager_(api, *this) { manager_.start(std::chrono::seconds(2)); }

void Agent::changed(const WatchedPod& watched) {
  if (watched.pod.metadata.isMirror) return;  // it belongs to a static pod, and we have none
  const std::lock_guard lock(mutex_);
  const auto known = workers_.find(watched.pod.metadata.uid);
  if (known == workers_.end()) {
    workers_.emplace(watched.pod.metadata.uid, Worker{watched.pod, SimulatedPod(watched)});
    return;
  }
  Worker& worker = known->second;
  const bool wasDeleted = worker.pod.metadata.deletionTimestamp.has_value();
  worker.pod = watched.pod;
  worker.podChanged = true;
  // The manager's next periodic pass would delete it too; this does not wait for that.
  if (worker.stopped && !wasDeleted && worker.pod.metadata.deletionTimestamp) {
    manager_.terminate(worker.pod);
  }
}

void Agent::removed(const std::string& uid) {
  const std::lock_guard lock(mutex_);
  workers_.erase(uid);
  podWasRemoved_ = true;
}

void Agent::sync() {
  const std::lock_guard lock(mutex_);
  for (auto& [uid, worker] : workers_) sync(worker);
  if (!std::exchange(podWasRemoved_, false)) return;
  std::vector<std::string> keep;
  keep.reserve(workers_.size());
  for (const auto& [uid, worker] : workers_) keep.push_back(uid);
  manager_.removeOrphans(keep);
}

void Agent::sync(Worker& worker) {
  if (worker.stopped) return;
  const Pod& pod = worker.pod;
  if (pod.metadata.deletionTimestamp || isTerminal(pod.status.phase)) return finish(worker);

  const bool runtimeChanged = worker.runtime.advance();
  if (worker.runtime.isDone()) return finish(worker);
  const bool podChanged = std::exchange(worker.podChanged, false);
  if (!runtimeChanged && !podChanged && !pod.spec.activeDeadlineSeconds) return;

  const PodStatus status = manager_.generate(pod, worker.runtime.status(), /*podIsTerminal=*/false);
  if (isTerminal(status.phase)) return finish(worker);  // its deadline has passed
  manager_.setStatus(pod, status);
}

// In this order: the manager holds back a terminal phase while containers could still run.
void Agent::finish(Worker& worker) {
  worker.runtime.stop();
  manager_.setStatus(
      worker.pod, manager_.generate(worker.pod, worker.runtime.status(), /*podIsTerminal=*/true));
  worker.stopped = true;
  manager_.terminate(worker.pod);
}

void Agent::flush() {
  manager_.stop();
  manager_.sendChanges();
}

std::optional<Pod> Agent::pod(const std::string& uid) {
  const std::lock_guard lock(mutex_);
  const auto found = workers_.find(uid);
  return found == workers_.end() ? std::nullopt : std::optional(found->second.pod);
}

bool Agent::couldHaveRunningContainers(const std::string& uid) {
  const std::lock_guard lock(mutex_);
  const auto found = workers_.find(uid);
  return found != workers_.end() && !found->second.stopped;
}
