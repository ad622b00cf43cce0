#include "status/compare.hpp"

#include <algorithm>
#include <tuple>

#include "status/conditions.hpp"

namespace podproof::status {
namespace {

constexpr std::size_t messageBytesPerPod = 12 * 1024;

void cutMessage(ContainerState& state, std::size_t limit) {
  if (!state.isTerminated() || state.message.size() <= limit) return;
  // Half a UTF-8 character would come back changed from the server, and look like drift.
  while (limit > 0 && (static_cast<unsigned char>(state.message[limit]) & 0xC0U) == 0x80) --limit;
  state.message.resize(limit);
}

auto allButConditions(const PodStatus& status) {
  return std::tie(status.phase, status.reason, status.message, status.startTime, status.podIP,
                  status.hostIP, status.initContainerStatuses, status.containerStatuses,
                  status.ephemeralContainerStatuses, status.observedGeneration);
}

bool hasKubeletConditionsOf(const PodStatus& status, const PodStatus& other) {
  return std::ranges::all_of(other.conditions, [&](const Condition& wanted) {
    if (!isOwnedByKubelet(wanted) && wanted.type != condition::disruptionTarget) return true;
    const Condition* found = status.condition(wanted.type);
    return found && found->status == wanted.status && found->reason == wanted.reason &&
           found->message == wanted.message;
  });
}

}  // namespace

void normalize(PodStatus& status, const PodSpec& spec) {
  std::ranges::sort(status.containerStatuses, {}, &ContainerStatus::name);
  std::ranges::sort(status.ephemeralContainerStatuses, {}, &ContainerStatus::name);
  std::ranges::sort(status.initContainerStatuses, {}, [&](const ContainerStatus& entry) {
    return std::ranges::find(spec.initContainers, entry.name, &Container::name);
  });
  const std::size_t containers =
      spec.containers.size() + spec.initContainers.size() + spec.ephemeralContainers.size();
  const std::size_t share = messageBytesPerPod / std::max<std::size_t>(containers, 1);
  for (auto* entries : {&status.containerStatuses, &status.initContainerStatuses,
                        &status.ephemeralContainerStatuses}) {
    for (ContainerStatus& entry : *entries) {
      cutMessage(entry.state, share);
      cutMessage(entry.lastState, share);
    }
  }
}

bool sameForKubelet(const PodStatus& a, const PodStatus& b) {
  return allButConditions(a) == allButConditions(b) && hasKubeletConditionsOf(a, b) &&
         hasKubeletConditionsOf(b, a);
}

bool sameForApi(const PodStatus& a, const PodStatus& b) {
  return allButConditions(a) == allButConditions(b) &&
         std::ranges::is_permutation(a.conditions, b.conditions);
}

}  // namespace podproof::status
