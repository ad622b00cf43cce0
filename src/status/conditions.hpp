#pragma once

#include "podproof/pod.hpp"
#include "podproof/runtime_status.hpp"

namespace podproof::status {

namespace condition {
constexpr std::string_view scheduled = "PodScheduled";
constexpr std::string_view readyToStart = "PodReadyToStartContainers";
constexpr std::string_view initialized = "Initialized";
constexpr std::string_view containersReady = "ContainersReady";
constexpr std::string_view ready = "Ready";
constexpr std::string_view allRestarting = "AllContainersRestarting";
constexpr std::string_view resizePending = "PodResizePending";
constexpr std::string_view resizeInProgress = "PodResizeInProgress";
/// Written by the kubelet and by others.
constexpr std::string_view disruptionTarget = "DisruptionTarget";
}  // namespace condition

bool isOwnedByKubelet(const Condition& candidate);
bool isTrue(const PodStatus& status, std::string_view type);

/// Replaces the condition of the same type, or appends.
void putCondition(PodStatus& status, Condition added);

/// The transition time is that of `before` if the value is the same there, and otherwise `now`.
void stampTransition(Condition& stamped, const PodStatus& before, Time now);

/// Ready or ContainersReady of a pod in a terminal phase.
Condition terminalNotReady(std::string_view type, Phase phase);

/// Sets Ready and ContainersReady from the phase, entries and other conditions of `status`.
void putReadiness(PodStatus& status, const PodSpec& spec);

/// Sets the kubelet's conditions, but for those of a resize.
void putKubeletConditions(PodStatus& status, const PodSpec& spec, const RuntimeStatus& runtime,
                          const PodStatus& previous);
void putResize(PodStatus& status, const Resize& resize);

}  // namespace podproof::status
