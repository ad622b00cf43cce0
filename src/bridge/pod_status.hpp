// A pod's status: from a Pod, to a Pod, and in words. A new field of the status gets a line in each
// of the three.
#pragma once

#include "bridge/details.hpp"
#include "kube/event.hpp"
#include "model/state.hpp"
#include "podproof/pod.hpp"

namespace podproof::bridge {

constexpr std::string_view disruptionType = "DisruptionTarget";
constexpr std::string_view disruptedByKubelet = "TerminationByKubelet";
constexpr std::string_view disruptedByPodGC = "DeletionByPodGC";
constexpr std::string_view disruptedByEvictionApi = "EvictionByEvictionAPI";
constexpr std::string_view restartingType = "AllContainersRestarting";
constexpr std::string_view resizePendingType = "PodResizePending";
constexpr std::string_view resizeProgressType = "PodResizeInProgress";

model::Life readLife(const kube::Event& pod);
/// All but the containers' entries.
model::Status readPodFields(const kube::Event& pod);
/// With an entry for each container of the pod's spec; see `readEntry`.
model::Api readApi(const kube::Event& pod);

/// A real status, and the model's value for it.
struct Known {
  const PodStatus* real = nullptr;
  const model::Status* abstract = nullptr;
};

/// Where `status` agrees with `known`, messages and times are taken from there.
PodStatus writeStatus(const model::Status& status, const Details& details, const Known& known = {});
Resize writeResize(const model::ResizeConditions& conditions);
Condition conditionOf(std::string_view type, bool holds, std::string reason = {});

/// "Running, Ready; app: running, ready".
std::string describeStatus(const model::Config& m, const model::Status& status);
std::string describeCopy(const model::Config& m, const model::PodCopy& pod);
std::string describeApi(const model::Config& m, const model::Api& api);

}  // namespace podproof::bridge
