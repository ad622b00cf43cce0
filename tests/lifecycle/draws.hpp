// Seeded configurations, small enough to search with no reduction.
#pragma once

#include <random>

#include "model/config.hpp"

namespace podproof::test {

class Draw {
 public:
  explicit Draw(unsigned seed) : random_(seed) {}

  model::Config config() {
    using namespace model;
    const std::vector<Release>& releases = Release::landmarks();
    Config config{Cluster(oneIn(5) ? "reference" : releases[below(releases.size())].name()),
                  {static_cast<Policy>(below(3)), {{"app"}}}};
    PodShape& pod = config.pod;
    pod.finalizer = oneIn(4);
    const bool plain = addFeature(pod);
    config.bounds.restarts = plain && oneIn(3) ? 1 : 0;
    config.bounds.totalFaults = plain && config.bounds.restarts == 0 && oneIn(3) ? 2 : 1;
    for (unsigned left = 1 + below(2); left > 0; --left)
      config.bounds.faults[faultTable()[below(faultTable().size())].id] = 1;
    return config;
  }

  unsigned below(std::size_t limit) { return static_cast<unsigned>(random_() % limit); }
  bool oneIn(unsigned count) { return below(count) == 0; }

 private:
  /// True if it adds none.
  bool addFeature(model::PodShape& pod) {
    using namespace model;
    ContainerShape& app = pod.containers[0];
    const std::vector both{Answer::ok, Answer::error};
    ContainerShape other{"other"};
    switch (below(22)) {
      case 0: app.readiness = both; return false;
      case 1: app.startup = both; return false;
      case 2: app.liveness = {Answer::ok, Answer::redirectToOtherHost}; return false;
      case 3: pod.readinessGate = true; return false;
      case 4: pod.isStatic = true; return false;
      case 5: pod.owner = oneIn(2) ? Owner::DaemonSet : Owner::ReplicaSet; return false;
      case 6: app.restartOn = {model::Exit::retryable}; return false;
      case 10: app.postStart = true; return false;
      case 11: app.preStop = true; return false;
      case 12: pod.observedGeneration = true; return false;
      case 13: pod.placement = Placement::gated; return false;
      case 14: app.restartAllOn = {model::Exit::rebooted}; return false;
      case 7: other.role = Role::init; break;
      case 8: other.role = Role::sidecar; break;
      case 9: break;
      default: return true;
    }
    other.canFail = false;
    pod.containers.insert(pod.containers.begin(), other);
    return false;
  }

  std::mt19937 random_;
};

}  // namespace podproof::test
