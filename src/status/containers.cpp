#include "status/containers.hpp"

#include <algorithm>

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

ContainerState unknownExit() {
  return {.kind = ContainerState::Kind::terminated,
          .reason = "ContainerStatusUnknown",
          .message = "The runtime has no record of how this container ended",
          .exitCode = 137};
}

}  // namespace podproof::status
