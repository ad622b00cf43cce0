#include "jobs/difftest/suites.hpp"

namespace podproof::difftest {
namespace {

using namespace model;

ContainerShape server(const char* name, Role role = Role::app) {
  ContainerShape shape{name, role};
  shape.finishes = false;
  return shape;
}

ContainerShape succeeding(const char* name, Role role = Role::app) {
  ContainerShape shape{name, role};
  shape.canFail = false;
  return shape;
}

ContainerShape under(Policy policy, ContainerShape shape) {
  shape.policy = policy;
  return shape;
}

ContainerShape probed(ContainerShape shape, std::vector<Answer> ContainerShape::*probe) {
  shape.*probe = {Answer::ok, Answer::error};
  return shape;
}

/// Before 1.22 a deletion races with the pod worker, which makes hundreds of times as many states.
void narrowDeletion(Config& config) {
  if (!config.allows(Fault::gracefulDelete)) return;
  if (config.pod.containers.size() > 1) {
    config.bounds.faults.erase(Fault::gracefulDelete);
  } else {
    config.bounds.restarts = 0;
    config.bounds.totalFaults = 1;
  }
}

}  // namespace

// The number of transitions is the product of what is varied, so each suite varies a few things.
std::vector<Suite> suitesFor(const Cluster& cluster) {
  using enum Fault;
  using enum Policy;
  std::vector<Suite> suites;
  const auto add = [&](const char* name, const PodShape& pod, int restarts,
                       const std::vector<Fault>& faults, int total = 1) -> Suite& {
    Config config{cluster, pod, {restarts, {}, total}};
    for (const Fault fault : faults) config.bounds.faults[fault] = 1;
    if (!cluster.has(Switch::workerStages)) narrowDeletion(config);
    return suites.emplace_back(Suite{name, config, {{"web", "uid-1"}}});
  };
  const ContainerShape app{"app"};
  const ContainerShape setup{"setup", Role::init};

  add("every-interleaving", {Never, {app}}, 0, {gracefulDelete, eviction}).hurried = false;
  add("api-failures", {Never, {succeeding("app")}}, 0, {gracefulDelete, apiOutage}, 2);
  add("other-writers", {Never, {app}}, 0, {heartbeatGap, nodeDeleted, recreate, forceDelete});
  add("ended-by-kubelet", {Always, {server("app")}}, 0, {eviction, deadline, rejection});
  add("restarts", {Always, {app}}, 2, {}, 0);
  add("restart-and-delete", {OnFailure, {app}}, 1, {gracefulDelete});
  add("runtime-faults", {Never, {app}}, 0, {lostRecords, failedStart, kubeletRestart, reboot});
  add("lost-and-deleted", {Always, {server("app")}}, 0, {lostRecords, gracefulDelete}, 2);
  add("lost-after-restart", {Always, {app}}, 1, {lostRecords});
  add("init", {Never, {setup, app}}, 0, {gracefulDelete, lostRecords});
  add("init-again", {OnFailure, {succeeding("setup", Role::init), server("app")}}, 0, {reboot});
  add("two-inits",
      {Never, {succeeding("setup", Role::init), succeeding("migrate", Role::init), server("app")}},
      0, {gracefulDelete});
  add("sidecar", {Never, {{"proxy", Role::sidecar}, succeeding("app")}}, 1, {}, 0);
  add("sidecar-startup",
      {Always, {probed(server("proxy", Role::sidecar), &ContainerShape::startup), server("app")}},
      0, {reboot});
  add("two-apps", {Never, {{"worker"}, app}}, 0, {lostRecords});
  add("readiness",
      {Always,
       {probed(probed(server("app"), &ContainerShape::readiness), &ContainerShape::liveness)}},
      1, {}, 0);
  add("probes-and-restart",
      {Always,
       {probed(probed(server("app"), &ContainerShape::readiness), &ContainerShape::startup)}},
      0, {kubeletRestart});
  add("readiness-gate", {Always, {server("app")}, true}, 0, {heartbeatGap, nodeDeleted});

  add("static", {.policy = Always, .containers = {app}, .isStatic = true}, 0,
      {gracefulDelete, eviction});
  add("own-policies", {Always, {under(Never, setup), under(OnFailure, app)}}, 1, {}, 0);
  add("own-policy-reboot", {Always, {under(Never, succeeding("setup", Role::init)), server("app")}},
      0, {reboot});
  add("own-policy-always", {Never, {under(Always, app)}}, 1, {gracefulDelete});
  add("restart-rules", {Never, {under(OnFailure, setup), under(Always, app)}}, 1, {}, 0)
      .pods[0]
      .usesRestartRules = true;
  add("long-messages", {OnFailure, {succeeding("setup", Role::init), app}}, 1, {}, 0)
      .pods[0]
      .wordy = true;
  add("two-sidecars",
      {Never,
       {server("proxy", Role::sidecar),
        probed(server("logs", Role::sidecar), &ContainerShape::readiness), succeeding("app")}},
      0, {}, 0);
  add("sidecar-deleted",
      {Always, {probed(server("proxy", Role::sidecar), &ContainerShape::startup), server("app")}},
      0, {gracefulDelete, failedStart});
  add("init-faults", {Always, {succeeding("setup", Role::init), server("app")}}, 0,
      {failedStart, lostRecords, sandboxLoss});
  add("evicted-and-forgotten", {Never, {succeeding("app")}}, 0, {eviction, kubeletRestart}, 2);

  add("lost-success", {Always, {succeeding("app")}}, 1, {gracefulDelete, lostRecords}, 2);
  add("sidecar-fails-to-start", {Always, {succeeding("proxy", Role::sidecar), server("app")}}, 1,
      {failedStart});
  add("own-policy-lost", {Always, {under(Never, succeeding("app"))}}, 0, {lostRecords});
  add("init-shown-finished", {OnFailure, {succeeding("setup", Role::init), server("app")}}, 0,
      {sandboxLoss});
  add("any-order", {Never, {succeeding("app")}}, 0, {gracefulDelete}).anyOrder = true;
  add("any-order-probed", {Always, {probed(server("app"), &ContainerShape::startup)}}, 0, {})
      .anyOrder = true;

  add("two-apps-restart", {OnFailure, {app, succeeding("worker")}}, 1, {}, 0);
  add("two-inits-again",
      {Always, {succeeding("setup", Role::init), succeeding("migrate", Role::init), server("app")}},
      0, {reboot, gracefulDelete}, 2);
  add("init-lost-and-deleted", {Always, {succeeding("setup", Role::init), server("app")}}, 0,
      {lostRecords, gracefulDelete}, 2);
  add("two-sidecars-again",
      {Always,
       {probed(server("proxy", Role::sidecar), &ContainerShape::startup),
        server("logs", Role::sidecar), server("app")}},
      0, {sandboxLoss});

  ContainerShape retrying = app;
  retrying.restartOn = {Exit::retryable};
  add("one-code-restarts", {Never, {retrying}}, 1, {}, 0);
  add("shutdown", {OnFailure, {app}}, 0, {shutdown});

  add("two-pods", {Always, {server("app")}}, 0, {apiOutage}).pods.push_back({"database", "uid-2"});
  add("reused-name", {Always, {server("app")}}, 0, {recreate}).pods.push_back({"web", "uid-2"});

  if (cluster.has(Switch::ephemeralContainers)) {
    add("ephemeral", {Always, {server("app"), {"debug", Role::ephemeral}}}, 0,
        {gracefulDelete, lostRecords, failedStart})
        .feature = "ephemeralContainers";
  }
  if (cluster.has(Switch::restartAll)) {
    ContainerShape trigger = under(Never, app);
    trigger.restartAllOn = {Exit::restartsAll};
    add("restart-all", {Never, {succeeding("setup", Role::init), trigger}}, 1, {}, 0).feature =
        "restartAllContainers";
    add("restart-all-peer", {Never, {server("peer"), trigger}}, 1, {}, 0).feature =
        "restartAllContainers";
    add("restart-all-deleted", {Never, {trigger, server("peer")}}, 1, {failedStart, gracefulDelete},
        2)
        .feature = "restartAllContainers";
    add("restart-all-lost", {Never, {trigger}}, 1, {lostRecords}).feature = "restartAllContainers";
    // Since a last state is carried over, only a sidecar can look as if it had never succeeded.
    add("sidecar-lost-and-deleted", {Always, {server("proxy", Role::sidecar), server("app")}}, 0,
        {lostRecords, gracefulDelete}, 2)
        .feature = "restartAllContainers";
  }
  if (cluster.has(Switch::inPlaceResize))
    add("resize", {Never, {succeeding("app")}}, 0, {resize}).feature = "resize";
  if (cluster.has(Switch::observedGeneration)) {
    add("generations",
        {.policy = Always, .containers = {server("app")}, .observedGeneration = true}, 0,
        {imageChange, nodeDeleted})
        .feature = "observedGeneration";
  }
  return suites;
}

}  // namespace podproof::difftest
