#include "status/phase.hpp"

#include "status/containers.hpp"

namespace podproof::status {
namespace {

/// How a container ended that has stopped, or waits to run again. Otherwise null.
const ContainerState* stoppedWith(const ContainerStatus* entry) {
  if (!entry) return nullptr;
  if (entry->state.isTerminated()) return &entry->state;
  return entry->state.isWaiting() && entry->lastState.isTerminated() ? &entry->lastState : nullptr;
}

bool willRestart(const ContainerState& end, const Container& container, const PodSpec& spec) {
  return end.reason == restartingAll || restartsAfter(end.exitCode, container, spec);
}

struct Census {
  bool initFailedForGood = false;
  bool initPending = false;
  bool sidecarPending = false;
  bool anyYetToRun = false;  // among app containers and sidecars
  bool anyRunning = false;   // likewise
  bool anyAppRestarts = false;
  bool allAppsSucceeded = true;

  void addPlainInit(const Container& init, const PodSpec& spec, const ContainerStatus* entry) {
    const ContainerState* end = stoppedWith(entry);
    initPending |= !end;
    initFailedForGood |= end && end->exitCode != 0 && !willRestart(*end, init, spec);
  }

  void addSidecar(const ContainerStatus* entry) {
    addLongLived(entry);
    if (!entry) return;
    sidecarPending |= entry->state.isRunning() && !hasStarted(*entry);
  }

  void addApp(const Container& app, const PodSpec& spec, const ContainerStatus* entry) {
    addLongLived(entry);
    const ContainerState* end = stoppedWith(entry);
    anyAppRestarts |= end && willRestart(*end, app, spec);
    allAppsSucceeded &= entry && exitedZero(entry->state);
  }

  void addLongLived(const ContainerStatus* entry) {
    const bool running = entry && entry->state.isRunning();
    anyRunning |= running;
    anyYetToRun |= !running && !stoppedWith(entry);
  }
};

Census takeCensus(const PodSpec& spec, const PodStatus& converted) {
  Census census;
  for (const Container& init : spec.initContainers) {
    if (isSidecar(init)) {
      census.addSidecar(converted.container(init.name));
    } else {
      census.addPlainInit(init, spec, converted.container(init.name));
    }
  }
  for (const Container& app : spec.containers) {
    census.addApp(app, spec, converted.container(app.name));
  }
  return census;
}

}  // namespace

Phase phaseOf(const Pod& pod, const PodStatus& converted, bool podIsTerminal,
              bool podHasInitialized) {
  const Census census = takeCensus(pod.spec, converted);
  if (census.initFailedForGood) return Phase::failed;
  if (census.initPending) return Phase::pending;
  if (census.sidecarPending && !podHasInitialized) return Phase::pending;
  if (census.anyYetToRun) return Phase::pending;
  if (census.anyRunning) return Phase::running;
  if (pod.spec.containers.empty()) return Phase::pending;
  // A static pod can come back under the same UID.
  const bool stoppedForGood = podIsTerminal && !pod.metadata.isStatic;
  if (census.anyAppRestarts && !stoppedForGood) return Phase::running;
  return census.allAppsSucceeded ? Phase::succeeded : Phase::failed;
}

}  // namespace podproof::status
