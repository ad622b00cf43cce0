#include "status/transition.hpp"

#include <algorithm>

#include "status/containers.hpp"

namespace podproof::status {

namespace {

// As upstream, the pod's policy excuses a restart even where the container's own forbids it.
bool mayRunAgain(std::int32_t exitCode, const Container& container, const PodSpec& spec) {
  if (spec.restartPolicy == RestartPolicy::always) return true;
  if (spec.restartPolicy == RestartPolicy::onFailure && exitCode != 0) return true;
  return restartsAfter(exitCode, container, spec);
}

}  // namespace

bool revivesContainer(const PodSpec& spec, const PodStatus& old, const PodStatus& next) {
  if (canRestartAll(spec)) return false;
  const auto isRevived = [&](const Container& container) {
    const ContainerStatus* before = old.container(container.name);
    const ContainerStatus* after = next.container(container.name);
    if (!before || !after) return false;
    const bool leavesTerminated = before->state.isTerminated() && !after->state.isTerminated();
    return leavesTerminated && !mayRunAgain(before->state.exitCode, container, spec);
  };
  return anyInitOrApp(spec, isRevived);
}

}  // namespace podproof::status
