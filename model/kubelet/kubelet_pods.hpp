// kubelet_pods.go: from the runtime's records to a status. These functions are pure, and each is a
// fold over the containers.
#pragma once

#include "model/kubelet/container_helpers.hpp"
#include "model/kubelet/status_generate.hpp"
#include "model/kubelet/status_manager.hpp"

namespace podproof::model {

/// No app container is shown running.
Bool quiet(const Config& m, const Status& status);

struct PhaseRule {
  std::string_view text;
  Bool applies;
  Phase phase;
};

/// getPhase, as rows of which the first that applies decides. `stopped`: the pod will not run
/// again. `appInSandbox`: the current sandbox has an app container.
std::vector<PhaseRule> phaseRules(const Config& m, const std::vector<ContainerStatus>& containers,
                                  const Bool& stopped, const Bool& appInSandbox);

/// The phase of the first row that applies; Unknown if none does.
Sym<Phase> phaseBy(const std::vector<PhaseRule>& rules);

/// What generateAPIPodStatus is given.
struct Generation {
  const PodCopy& pod;
  const Status& previous;
  const Runtime& runtime;
  const std::vector<ContainerView>& views;
  Bool stopped;
  Bool pastDeadline;
  ResizeConditions resize;

  /// The previous status and the runtime have the same container ID.
  Bool sameInstance(std::size_t container) const {
    return previous.containers[container].instance == runtime.containers[container].instance;
  }
};

/// `started` as the conversion leaves it, before the prober is asked.
Bool carriedStarted(const Config& m, std::size_t container, const Generation& input);
/// generateAPIPodStatus.
Status generateAPIPodStatus(const Config& m, const Generation& input);

}  // namespace podproof::model
