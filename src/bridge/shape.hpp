// Between a Pod's spec and the shape that the model takes.
#pragma once

#include "kube/event.hpp"
#include "model/config.hpp"
#include "podproof/pod.hpp"

namespace podproof::bridge {

/// The readiness gate of a pod that is made from the model.
constexpr std::string_view gateType = "example.com/gate";

model::Role roleOf(const kube::Container& container, bool isInit);
/// Each probe can pass and fail.
model::ContainerShape shapeOf(const kube::Container& container, bool isInit);
model::PodShape shapeOf(const kube::Event& pod);
/// In the order of the shape.
std::vector<const kube::Container*> containersOf(const kube::Event& pod);

/// With only what the release knows of: before sidecars existed, one is a plain init container.
PodSpec specOf(const model::Config& m);

}  // namespace podproof::bridge
