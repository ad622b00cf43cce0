#include "status/containers.hpp"

#include <algorithm>

#include "status/conditions.hpp"

namespace podproof::status {
namespace {

bool matches(const RestartRule& rule, std::int32_t exitCode) {
  const bool listed = std::ranges::find(rule.exitCodes, exitCode) != rule.exitCodes.end();
  return listed == (rule.op == RestartRule::Operator::in);
}

}  // namespace

bool restartsAfter(std::int32_t exitCode, const Container& container, const PodSpec& spec) {
  if (container.restartPolicy) {
    for (const RestartRule& rule : container.restartPolicyRules) {
      if (matches(rule, exitCode)) return true;
    }
  }
  const RestartPolicy policy = container.restartPolicy.value_or(spec.restartPolicy);
  if (policy == RestartPolicy::onFailure) return exitCode != 0;
  return policy == RestartPolicy::always;
}

bool restartsAllAfter(std::int32_t exitCode, const Container& container) {
  for (const RestartRule& rule : container.restartPolicyRules) {
    if (matches(rule, exitCode)) return rule.action == RestartRule::Action::restartAllContainers;
  }
  return false;
}

bool canRestartAll(const PodSpec& spec) {
  return anyInitOrApp(spec, [](const Container& container) {
    return std::ranges::count(container.restartPolicyRules,
                              RestartRule::Action::restartAllContainers, &RestartRule::action) > 0;
  });
}

const ContainerInstance* newestOf(const Container& container, const RuntimeStatus& runtime) {
  const auto found = runtime.containers.find(container.name);
  if (found == runtime.containers.end() || found->second.instances.empty()) return nullptr;
  return &found->second.instances.front();
}

bool allAreRestarting(const PodSpec& spec, const RuntimeStatus& runtime,
                      const PodStatus& previous) {
  if (!canRestartAll(spec)) return false;
  if (isTrue(previous, condition::allRestarting)) return true;
  return anyInitOrApp(spec, [&](const Container& container) {
    const ContainerInstance* newest = newestOf(container, runtime);
    if (!newest || newest->state != ContainerInstance::State::exited) return false;
    const ContainerStatus* old = previous.container(container.name);
    return restartsAllAfter(newest->exitCode, container) ||
           (old && old->state.isTerminated() && restartsAllAfter(old->state.exitCode, container));
  });
}

ContainerState unknownExit() {
  return {.kind = ContainerState::Kind::terminated,
          .reason = "ContainerStatusUnknown",
          .message = "The runtime has no record of how this container ended",
          .exitCode = 137};
}

}  // namespace podproof::status
