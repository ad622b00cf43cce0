#include "bridge/shape.hpp"

#include <algorithm>
#include <array>

#include "bridge/exits.hpp"

namespace podproof::bridge {
namespace {

using model::Answer;
using model::Policy;
using model::Role;

Policy policyOf(kube::RestartPolicy policy) {
  constexpr std::array policies{Policy::Always, Policy::OnFailure, Policy::Never};
  return policies.at(static_cast<std::size_t>(policy));
}

RestartPolicy policyOf(Policy policy) {
  constexpr std::array policies{RestartPolicy::always, RestartPolicy::onFailure,
                                RestartPolicy::never};
  return policies.at(static_cast<std::size_t>(policy));
}

Container containerOf(const model::Config& m, std::size_t i) {
  const model::ContainerShape& shape = m.pod.containers[i];
  Container container{.name = shape.name,
                      .image = "example/" + shape.name,
                      .hasStartupProbe = !shape.startup.empty(),
                      .hasReadinessProbe = !shape.readiness.empty(),
                      .hasLivenessProbe = !shape.liveness.empty()};
  if (m.role(i) == Role::ephemeral) return container;
  if (m.role(i) == Role::sidecar || m.policy(i) != m.pod.policy || !m.restartOn(i).empty() ||
      !m.restartAllOn(i).empty())
    container.restartPolicy = policyOf(m.policy(i));
  for (const model::Exit exit : m.restartOn(i))
    container.restartPolicyRules.push_back({RestartRule::Operator::in, {endingOf(exit).code}});
  for (const model::Exit exit : m.restartAllOn(i)) {
    container.restartPolicyRules.push_back({RestartRule::Operator::in,
                                            {endingOf(exit).code},
                                            RestartRule::Action::restartAllContainers});
  }
  return container;
}

}  // namespace

Role roleOf(const kube::Container& container, bool isInit) {
  if (!isInit) return Role::app;
  return container.restartPolicy == kube::RestartPolicy::always ? Role::sidecar : Role::init;
}

model::ContainerShape shapeOf(const kube::Container& container, bool isInit) {
  model::ContainerShape shape{container.name, roleOf(container, isInit)};
  if (container.restartPolicy && shape.role != Role::sidecar)
    shape.policy = policyOf(*container.restartPolicy);
  shape.restartOn = exitsNamedBy(container.restartRules, false);
  shape.restartAllOn = exitsNamedBy(container.restartRules, true);
  shape.postStart = container.postStart.has_value();
  shape.preStop = container.preStop.has_value();
  const auto restarting = std::ranges::count(container.resizePolicy, "RestartContainer",
                                             &kube::ResizePolicy::restartPolicy);
  if (restarting > 0)
    shape.resizePolicy =
        restarting > 1 ? model::ResizePolicy::RestartContainer : model::ResizePolicy::byResource;
  const std::vector<Answer> either{Answer::ok, Answer::error};
  if (container.startupProbe) shape.startup = either;
  if (container.readinessProbe) shape.readiness = either;
  if (container.livenessProbe) shape.liveness = either;
  return shape;
}

model::PodShape shapeOf(const kube::Event& pod) {
  model::PodShape shape{policyOf(pod.restartPolicy)};
  for (const kube::Container& init : pod.initContainers)
    shape.containers.push_back(shapeOf(init, true));
  for (const kube::Container& app : pod.containers) shape.containers.push_back(shapeOf(app, false));
  for (const kube::Container& ephemeral : pod.ephemeralContainers)
    shape.containers.push_back({ephemeral.name, Role::ephemeral});
  if (!pod.schedulingGates.empty()) shape.placement = model::Placement::gated;
  shape.readinessGate = !pod.readinessGates.empty();
  shape.finalizer = !pod.finalizers.empty();
  shape.isStatic = pod.mirror;
  return shape;
}

std::vector<const kube::Container*> containersOf(const kube::Event& pod) {
  std::vector<const kube::Container*> all;
  for (const auto* containers : {&pod.initContainers, &pod.containers, &pod.ephemeralContainers}) {
    for (const kube::Container& container : *containers) all.push_back(&container);
  }
  return all;
}

PodSpec specOf(const model::Config& m) {
  PodSpec spec{policyOf(m.pod.policy)};
  if (m.pod.readinessGate) spec.readinessGates.emplace_back(gateType);
  for (const std::size_t i : m.inits()) spec.initContainers.push_back(containerOf(m, i));
  for (const std::size_t i : m.apps()) spec.containers.push_back(containerOf(m, i));
  for (const std::size_t i : m.inRole(Role::ephemeral))
    spec.ephemeralContainers.push_back(containerOf(m, i));
  return spec;
}

}  // namespace podproof::bridge
