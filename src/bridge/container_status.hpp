// A container's entry in a status: from a Pod, to a Pod, and in words. A new field of the entry
// gets a line in each of the three.
#pragma once

#include "bridge/details.hpp"
#include "bridge/words.hpp"
#include "kube/event.hpp"
#include "podproof/pod.hpp"

namespace podproof::bridge {

/// Null if the pod's status has none.
const kube::ContainerStatus* entryNamed(const kube::Event& pod, const std::string& name);

/// The instance stays 0: only a pod's history can number its container IDs. The restart count stops
/// at the model's largest value.
model::ContainerStatus readEntry(const kube::ContainerStatus& real, model::Role role,
                                 const std::vector<kube::RestartRule>& rules);

ContainerStatus writeEntry(const model::ContainerStatus& entry, std::size_t container,
                           const Details& details);

/// "running", "ready". Empty for an absent entry.
Words describeEntry(const model::ContainerStatus& entry, model::Role role);

}  // namespace podproof::bridge
