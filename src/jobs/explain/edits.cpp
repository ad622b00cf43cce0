#include "jobs/explain/edits.hpp"

#include <algorithm>
#include <utility>

#include "bridge/pod_status.hpp"
#include "bridge/shape.hpp"
#include "support/text.hpp"

namespace podproof::explain {
namespace {

using model::Placement;

/// A stream that leaves out nodeName shows by its status that a kubelet has the pod.
Placement placementOf(const kube::Event& pod) {
  if (!pod.schedulingGates.empty()) return Placement::gated;
  const bool onNode = !pod.nodeName.empty() || pod.mirror || pod.startTime != 0 ||
                      !pod.reason.empty() || !pod.containerStatuses.empty() ||
                      pod.condition("Ready") != nullptr || pod.phase == kube::Phase::running ||
                      pod.phase == kube::Phase::succeeded ||
                      bridge::readLife(pod) == model::Life::terminating;
  return onNode ? Placement::bound : Placement::unbound;
}

std::string sizeOf(const kube::Resources& resources) {
  return join(
      {resources.cpuRequest, resources.cpuLimit, resources.memoryRequest, resources.memoryLimit},
      "/");
}

std::string sizeOf(const kube::Event& pod, const kube::Container& container) {
  // The pod's own resources count as its first app container's.
  return sizeOf(container.resources) +
         (&container == pod.containers.data() ? sizeOf(pod.resources) : "");
}

bool restartsFor(const kube::Container& spec, const kube::Resources& old) {
  const kube::Resources& now = spec.resources;
  return std::ranges::any_of(spec.resizePolicy, [&](const kube::ResizePolicy& policy) {
    const bool changed =
        policy.resourceName == "cpu"
            ? old.cpuRequest != now.cpuRequest || old.cpuLimit != now.cpuLimit
            : old.memoryRequest != now.memoryRequest || old.memoryLimit != now.memoryLimit;
    return changed && policy.restartPolicy == "RestartContainer";
  });
}

}  // namespace

bool Edits::Ring::turnTo(const std::string& value) {
  if (values[at] == value) return false;
  const std::size_t before = (at + values.size() - 1) % values.size();
  at = values[before] == value ? before : (at + 1) % values.size();
  values[at] = value;
  return true;
}

Edits::Edits(const kube::Event& first, model::PodShape& shape)
    : now_{placementOf(first), model::Spec(0)} {
  shape.placement = now_.placement;
  for (const auto* containers : {&first.initContainers, &first.containers}) {
    for (const kube::Container& spec : *containers)
      known_.push_back({{{spec.image}}, {{sizeOf(first, spec)}}, spec.resources});
  }
  // The stream starts in the middle of a resize.
  if (first.condition(bridge::resizePendingType) != nullptr ||
      first.condition(bridge::resizeProgressType) != nullptr)
    known_.at(first.initContainers.size()).sizes.values[0] = "?";
}

void Edits::record(bool raisesGeneration) {
  if (raisesGeneration) generation_ = std::min(generation_ + 1, model::generationLimit);
  made_.push_back(now_);
}

void Edits::followPlacement(const kube::Event& event) {
  while (now_.placement > placementOf(event)) {
    const bool wasGated = now_.placement == Placement::gated;
    now_.placement = wasGated ? Placement::unbound : Placement::bound;
    record(wasGated);
  }
}

void Edits::followSize(const kube::Event& event, const kube::Container& spec, std::size_t i,
                       const model::ContainerShape& shape) {
  Known& known = known_[i];
  const kube::Resources old = std::exchange(known.resources, spec.resources);
  // `status.resize` is of the feature's first design, which the model lacks.
  if (!event.resize.empty()) known.sizes.values[known.sizes.at] = sizeOf(event, spec);
  if (!known.sizes.turnTo(sizeOf(event, spec))) return;
  now_.spec.containers[i].sizeNeedsRestart =
      shape.resizePolicy == model::ResizePolicy::byResource && restartsFor(spec, old);
  now_.spec.containers[i].size = static_cast<int>(known.sizes.at);
  faults.insert(model::Fault::resize);
  record(true);
}

std::vector<Edits::Version> Edits::follow(const kube::Event& event, const model::PodShape& shape) {
  now_.spec.containers.resize(shape.containers.size());
  followPlacement(event);
  for (const kube::Container* spec : bridge::containersOf(event)) {
    const auto found =
        std::ranges::find(shape.containers, spec->name, &model::ContainerShape::name);
    if (found == shape.containers.end() || shape.isStatic) continue;
    const auto i = static_cast<std::size_t>(found - shape.containers.begin());
    model::ContainerSpec& modelled = now_.spec.containers[i];
    if (found->role == model::Role::ephemeral) {
      if (!std::exchange(modelled.added, true).value()) record(true);
      continue;
    }
    if (known_[i].images.turnTo(spec->image)) {
      modelled.image = static_cast<int>(known_[i].images.at);
      faults.insert(model::Fault::imageChange);
      record(true);
    }
    followSize(event, *spec, i, *found);
  }
  if (bridge::readLife(event) != model::Life::live && !std::exchange(deleted_, true))
    generation_ = std::min(generation_ + 1, model::generationLimit);
  generations_[event.generation] = generation_;
  return std::exchange(made_, {});
}

int Edits::observedGeneration(const kube::Event& event) const {
  if (event.observedGeneration <= 0 || event.generation <= 0) return 0;
  const auto later = generations_.upper_bound(event.observedGeneration);
  return later == generations_.begin() ? 1 : std::prev(later)->second;
}

}  // namespace podproof::explain
