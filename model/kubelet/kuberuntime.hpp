// kuberuntime/: what the kubelet decides to start and kill, and its calls to the runtime.
#pragma once

#include "model/steps.hpp"

namespace podproof::model {

// kuberuntime_planner.cpp
/// computePodActions. Of the reported status, upstream reads only AllContainersRestarting.
Plan computePodActions(const Config& m, const State& s, const Status& reported);

// kuberuntime_manager.cpp
/// The worker is in the runtime manager's SyncPod, carrying out its plan.
Bool isActing(const State& s);
Bool isNextToResize(const State& s);
/// Containers start one by one: the ephemeral ones, and then the others in the order of the spec.
Bool isNextToStart(const Config& m, const State& s, std::size_t container);
/// RestartAllContainers kills and removes containers one by one.
Bool isNextToReset(const Config& m, const State& s, std::size_t container);
/// It is next to start, has no new instance yet, and the sandbox is ready.
Bool canCreate(const Config& m, const State& s, std::size_t container);
/// Ends an attempt to start the container, and notes its result in the reason cache.
void endStart(State& s, std::size_t container, const Bool& blocked);
/// Ends a round of the worker in which nothing is left to do.
void finishActing(State& s);
void addSandboxSteps(const Config& m, Steps& steps);
void addBackOffSteps(const Config& m, Steps& steps, std::size_t container);
void addResetStep(const Config& m, Steps& steps, std::size_t container);

// kuberuntime_hooks.cpp
/// The kubelet is in killContainer for it, or has it stopped some other way.
Bool isToBeStopped(const Config& m, const State& s, std::size_t container);
/// Its preStop hook and its turn have come and gone, so it has the signal.
Bool isSignalled(const Config& m, const State& s, std::size_t container);
/// The worker is held up by a postStart hook that never returns.
Bool hookHangs(const State& s);
void addHookSteps(const Config& m, Steps& steps, std::size_t container);
void addGraceStep(const Config& m, Steps& steps);

// kuberuntime_container.cpp
void addStartSteps(const Config& m, Steps& steps, std::size_t container);

// kuberuntime_gc.cpp
void addRemovalSteps(const Config& m, Steps& steps, std::size_t container);

}  // namespace podproof::model
