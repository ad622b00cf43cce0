// kuberuntime/: what the kubelet decides to start and kill, and its calls to the runtime.
#pragma once

#include "model/steps.hpp"

namespace podproof::model {

// kuberuntime_manager.cpp
/// computePodActions. It looks at the runtime, and only our fix at the reported status.
Plan computePodActions(const Config& m, const State& s, const Status& reported);
/// The worker is in the runtime manager's SyncPod, carrying out its plan.
Bool isActing(const State& s);
/// Containers start one by one, in the order of the spec.
Bool isNextToStart(const State& s, std::size_t container);
/// It is next to start, has no new instance yet, and the sandbox is ready.
Bool canCreate(const State& s, std::size_t container);
/// Ends an attempt to start the container, and notes its result in the reason cache.
void endStart(State& s, std::size_t container, const Bool& blocked);
/// Ends a round of the worker in which nothing is left to do.
void finishActing(State& s);
void addSandboxSteps(const Config& m, Steps& steps);
void addBackOffSteps(const Config& m, Steps& steps, std::size_t container);

// kuberuntime_container.cpp
void addStartSteps(const Config& m, Steps& steps, std::size_t container);

// kuberuntime_gc.cpp
void addRemovalSteps(const Config& m, Steps& steps, std::size_t container);

}  // namespace podproof::model
