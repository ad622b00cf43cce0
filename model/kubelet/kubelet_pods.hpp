// The kubelet's pure functions of a status. Each is a fold over the containers.
#pragma once

#include "model/api/status.hpp"

namespace podproof::model {

/// Whether the container's policy asks for another run after this exit.
Bool restartsAfter(const Config& m, std::size_t container, const Sym<Exit>& exit);
/// ShouldContainerBeRestarted.
Bool shouldStart(const Config& m, std::size_t container, const Record& record, const Bool& deleted);

/// With our fix: an app container that is reported as finished for good.
Bool staysFinished(const Config& m, std::size_t container, const ContainerStatus& entry);

/// No app container is shown running.
Bool quiet(const Config& m, const Status& status);
/// The transition checks allow this entry to be followed only by a terminated one.
Bool mustStayTerminated(const Config& m, std::size_t container, const ContainerStatus& entry,
                        bool sidecarsMay = true);
/// `after` revives a container that is terminated in `before` and must not restart.
Bool revivesContainer(const Config& m, const Status& before, const Status& after,
                      bool sidecarsMay = true);
/// The kubelet's test for "nothing changed".
Bool sameForKubelet(const Status& a, const Status& b);
PodCopy copyOf(const Config& m, const Status& status, const Bool& deleted);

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
};

/// `started` as the conversion leaves it, before the prober is asked.
Bool carriedStarted(const Config& m, std::size_t container, const Generation& input);
ContainerStatus convertContainer(const Config& m, std::size_t container, const Generation& input);
Status generateStatus(const Config& m, const Generation& input);
/// Recomputes ContainersReady and Ready from the containers' flags.
void updateReadiness(const Config& m, Status& status);
/// TerminatePod's edit of a status.
Status terminatedStatus(const Config& m, const PodCopy& pod, Status status);

}  // namespace podproof::model
