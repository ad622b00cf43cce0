// pod_workers.go: a pod's stages, and its worker's rounds. In a round the worker takes an update,
// waits for a fresh look at the runtime, reports a status, and then acts.
#pragma once

#include "model/steps.hpp"

namespace podproof::model {

/// podWorkerLoop.
void addWorkerSteps(const Config& m, Steps& steps);

/// Makes this pod the one update that waits.
void queueUpdate(State& s, const PodCopy& pod);
/// UpdatePod from 1.22, with the informer's pod.
void updatePod(State& s);
/// killPodNow, as far as its request to the worker.
void killPodNow(const Config& m, State& s, Reason reason, bool disruptionTarget);

/// completeSync and completeTerminating: starts the next stage's round with the same pod, unless a
/// newer update waits.
void advance(State& s, Stage from, Stage to);
/// completeWork.
void endRound(State& s);

/// CouldHaveRunningContainers.
Bool couldHaveRunningContainers(const Config& m, const State& s);
/// ShouldPodContentBeRemoved: the records of all exited containers may go, the newest too.
Bool shouldPodContentBeRemoved(const Config& m, const State& s);
/// By the worker's account, or by the reason in the informer's pod.
Bool isEvicted(const State& s);

}  // namespace podproof::model
