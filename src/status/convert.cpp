#include "status/convert.hpp"

#include <algorithm>

#include "status/conditions.hpp"
#include "status/containers.hpp"

namespace podproof::status {
namespace {

using Kind = ContainerState::Kind;
using State = ContainerInstance::State;

const RuntimeContainer& recordOf(const Container& container, const RuntimeStatus& runtime) {
  static const RuntimeContainer nothing;
  const auto found = runtime.containers.find(container.name);
  return found == runtime.containers.end() ? nothing : found->second;
}

bool anyAppCreated(const PodSpec& spec, const RuntimeStatus& runtime) {
  return std::ranges::any_of(spec.containers, [&](const Container& app) {
    const auto& instances = recordOf(app, runtime).instances;
    return !instances.empty() && instances.front().state != State::unknown;
  });
}

/// Builds the entry of one container.
class Conversion {
 public:
  Conversion(const Pod& pod, const Container& container, const RuntimeStatus& runtime,
             const PodStatus& previous, bool allRestart)
      : pod_(pod),
        container_(container),
        record_(recordOf(container, runtime)),
        old_(previous.container(container.name)),
        newest_(record_.instances.empty() ? nullptr : &record_.instances.front()),
        allRestart_(allRestart) {}

  ContainerStatus asApp() const {
    ContainerStatus entry = observed();
    reportStartError(entry);
    keepIfFinal(entry);
    carryFlags(entry);
    return entry;
  }

  ContainerStatus asEphemeral() const {
    ContainerStatus entry = observed();
    reportStartError(entry);
    if (wasTerminated() && !(hasExited() && entry.state.isTerminated())) entry = *old_;
    return entry;
  }

  ContainerStatus asSidecar() const {
    ContainerStatus entry = observed();
    if (!newestSucceeded()) reportStartError(entry);
    carryFlags(entry);
    return entry;
  }

  ContainerStatus asPlainInit(bool appCreated) const {
    ContainerStatus entry = observed();
    // App containers are created only after every plain init container has succeeded.
    const bool successInferred = !newest_ && appCreated && entry.state.isWaiting();
    if (successInferred) {
      entry.state = {.kind = Kind::terminated,
                     .reason = "Completed",
                     .message = "Its record is gone; success is inferred from the app containers"};
    } else if (!newestSucceeded()) {
      reportStartError(entry);
    }
    keepIfFinal(entry);
    entry.started = entry.state.isRunning();
    if (exitedZero(entry.state)) entry.ready = true;
    return entry;
  }

 private:
  bool wasRunning() const { return old_ && old_->state.isRunning(); }
  bool wasTerminated() const { return old_ && old_->state.isTerminated(); }
  bool hasExited() const { return newest_ && newest_->state == State::exited; }
  bool isFinal() const {
    return wasTerminated() && !canRestartAll(pod_.spec) &&
           !restartsAfter(old_->state.exitCode, container_, pod_.spec);
  }
  bool isDeleted() const { return pod_.metadata.deletionTimestamp.has_value(); }
  bool isLost(const ContainerInstance& instance) const {
    return instance.state == State::unknown && wasRunning();
  }
  bool newestSucceeded() const { return hasExited() && newest_->exitCode == 0; }

  ContainerStatus observed() const {
    if (newest_) return fromInstances();
    ContainerStatus entry = fromPreviousEntry();
    if (allRestart_ && (wasRunning() || wasTerminated())) {
      entry.state = {.kind = Kind::waiting, .reason = restartingAll};
      entry.lastState = removedExit();
      entry.restartCount = countAfterUnseenExit();
    }
    return entry;
  }

  static ContainerState removedExit() {
    return {.kind = Kind::terminated,
            .reason = restartingAll,
            .message = "It was removed so that all containers restart",
            .exitCode = 137};
  }

  /// The runtime forgets the runs that it removes, and the status does not.
  void carryHistory(ContainerStatus& entry) const {
    if (!old_) return;
    const bool ranAgain = entry.state.isRunning() && wasTerminated();
    entry.restartCount =
        std::max(entry.restartCount, ranAgain ? countAfterUnseenExit() : old_->restartCount);
    const bool replaced = wasTerminated() && old_->containerID != entry.containerID;
    if (replaced || old_->lastState.isTerminated())
      entry.lastState = replaced ? old_->state : old_->lastState;
  }

  ContainerStatus fromPreviousEntry() const {
    if (old_ && old_->state.isTerminated()) return *old_;
    const char* reason = pod_.spec.initContainers.empty() ? "ContainerCreating" : "PodInitializing";
    ContainerStatus entry{.name = container_.name,
                          .state = {.kind = Kind::waiting, .reason = reason},
                          .image = container_.image};
    if (!old_) return entry;
    entry.restartCount = old_->restartCount;
    entry.lastState = old_->lastState;
    // Without a last termination it would look fresh, and take the pod back to Pending.
    const bool vanished = wasRunning() && !entry.lastState.isTerminated();
    if (vanished) entry.lastState = unknownExit();
    if (vanished && !isDeleted()) entry.restartCount = countAfterUnseenExit();
    return entry;
  }

  ContainerStatus fromInstances() const {
    ContainerStatus entry{.name = container_.name,
                          .state = stateOf(*newest_),
                          .restartCount = newest_->restartCount,
                          .containerID = newest_->id,
                          .image = container_.image};
    carryHistory(entry);
    if (isLost(*newest_)) entry.restartCount = countAfterUnseenExit();
    if (record_.instances.size() == 1) return entry;
    // unstartedLeavesLastState: upstream takes a waiting state too.
    if (ContainerState earlier = stateOf(record_.instances[1]); !earlier.isWaiting())
      entry.lastState = std::move(earlier);
    return entry;
  }

  std::int32_t countAfterUnseenExit() const {
    return std::min(old_->restartCount, INT32_MAX - 1) + 1;
  }

  ContainerState stateOf(const ContainerInstance& instance) const {
    if (instance.state == State::running) {
      return {.kind = Kind::running, .startedAt = instance.startedAt};
    }
    if (instance.state == State::exited) {
      return {.kind = Kind::terminated,
              .reason = instance.reason,
              .message = instance.message,
              .exitCode = instance.exitCode,
              .startedAt = instance.startedAt,
              .finishedAt = instance.finishedAt,
              .containerID = instance.id};
    }
    if (isLost(instance)) return allRestart_ ? removedExit() : unknownExit();
    return {.kind = Kind::waiting};
  }

  bool isDueToStart() const {
    if (isDeleted()) return false;
    if (!newest_) return true;
    if (newest_->state != State::exited) return newest_->state != State::running;
    return restartsAfter(newest_->exitCode, container_, pod_.spec);
  }

  void reportStartError(ContainerStatus& entry) const {
    const std::optional<StartError>& error = record_.startError;
    if (!error || !isDueToStart()) return;
    if (entry.state.isTerminated()) entry.lastState = entry.state;
    entry.state = {.kind = Kind::waiting, .reason = error->reason, .message = error->message};
  }

  /// finishedStaysFinished: showing it otherwise would have the whole update dropped.
  void keepIfFinal(ContainerStatus& entry) const {
    if (isFinal() && !entry.state.isTerminated()) entry = *old_;
  }

  /// flagsFollowInstance: upstream also carries them over from an earlier instance.
  void carryFlags(ContainerStatus& entry) const {
    const bool same = entry.state.isRunning() && old_ && old_->containerID == entry.containerID;
    entry.started = same && hasStarted(*old_);
    if (entry.state.isRunning()) entry.ready = same && old_->ready;
  }

  const Pod& pod_;
  const Container& container_;
  const RuntimeContainer& record_;
  const ContainerStatus* old_;
  const ContainerInstance* newest_;
  bool allRestart_;
};

bool judged(bool declared, ProbeView result, bool carried) {
  if (!declared || result == ProbeView::success) return true;
  return carried && (result == ProbeView::noWorker || result == ProbeView::noResult);
}

void applyProbesTo(ContainerStatus& entry, const Container& container,
                   const RuntimeStatus& runtime) {
  if (!entry.state.isRunning()) return;
  const RuntimeContainer& record = recordOf(container, runtime);
  entry.started = judged(container.hasStartupProbe, record.startup, hasStarted(entry));
  entry.ready =
      hasStarted(entry) && judged(container.hasReadinessProbe, record.readiness, entry.ready);
}

}  // namespace

void applyProbes(PodStatus& converted, const PodSpec& spec, const RuntimeStatus& runtime) {
  for (std::size_t i = 0; i < spec.initContainers.size(); ++i) {
    if (isSidecar(spec.initContainers[i]))
      applyProbesTo(converted.initContainerStatuses[i], spec.initContainers[i], runtime);
  }
  for (std::size_t i = 0; i < spec.containers.size(); ++i)
    applyProbesTo(converted.containerStatuses[i], spec.containers[i], runtime);
}

PodStatus convertContainers(const Pod& pod, const RuntimeStatus& runtime,
                            const PodStatus& previous) {
  PodStatus converted;
  const bool appCreated = anyAppCreated(pod.spec, runtime);
  // terminateEndsRestart: upstream also rewrites the entries of a pod that has ended.
  const bool allRestart =
      !isTerminal(previous.phase) && allAreRestarting(pod.spec, runtime, previous);
  for (const Container& init : pod.spec.initContainers) {
    const Conversion conversion(pod, init, runtime, previous, allRestart);
    converted.initContainerStatuses.push_back(isSidecar(init) ? conversion.asSidecar()
                                                              : conversion.asPlainInit(appCreated));
  }
  for (const Container& app : pod.spec.containers) {
    converted.containerStatuses.push_back(
        Conversion(pod, app, runtime, previous, allRestart).asApp());
  }
  for (const Container& ephemeral : pod.spec.ephemeralContainers) {
    converted.ephemeralContainerStatuses.push_back(
        Conversion(pod, ephemeral, runtime, previous, allRestart).asEphemeral());
  }
  return converted;
}

bool sandboxHasInitialized(const PodSpec& spec, const RuntimeStatus& runtime) {
  const auto isInSandbox = [&](const Container& app) {
    return std::ranges::any_of(recordOf(app, runtime).instances,
                               &ContainerInstance::inCurrentSandbox);
  };
  return runtime.sandboxReady && std::ranges::any_of(spec.containers, isInSandbox);
}

}  // namespace podproof::status
