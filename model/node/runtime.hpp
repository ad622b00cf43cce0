// The container runtime, and the processes in it.
#pragma once

#include "model/steps.hpp"

namespace podproof::model {

void addExitSteps(const Config& m, Steps& steps, std::size_t container);
void addAbortedStartStep(const Config& m, Steps& steps, std::size_t container);

/// The runtime's side of CreateContainer and of StartContainer.
void createInstance(const Config& m, State& s, std::size_t container);
void launchInstance(const Config& m, State& s, std::size_t container);
void recordStartError(State& s, std::size_t container);
void endProcess(State& s, std::size_t container, const Sym<Exit>& exit);

/// Whether a run can start more instances than there are IDs.
bool idsComeRound(const Config& m);
/// The highest container ID that a new instance gets.
int lastInstance(const Config& m);

}  // namespace podproof::model
