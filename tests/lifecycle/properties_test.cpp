// Every property can fail: in a run of some release, or else of a model with a planted bug.
#include <algorithm>

#include "engine/ir/evaluate.hpp"
#include "jobs/check/decide.hpp"
#include "tests/lifecycle/configs.hpp"

using namespace podproof;
using namespace podproof::model;
using test::always;
using test::never;

namespace {

constexpr const char* withInit =
    "{restartPolicy: Always, containers: [{name: setup, role: init}, {name: app}]}";

constexpr const char* server =
    "{restartPolicy: Always, containers: [{name: app, finishes: false}]}";

struct Mutant {
  std::string property;
  std::string pod;
  std::string faults;
  std::string step;
  /// What that step does besides.
  std::function<void(State&)> slip;
};

bool isReached(const Model& model, const Property& property) {
  const std::optional<ir::Path> path =
      check::decide(model, {&property}, {}, {}).outcome.findings[0].path;
  const ir::System system = model.withGoals({&property});
  return path && ir::reaches(system, *path, system.goals[0]);
}

const std::vector<Mutant>& mutants() {
  static const std::vector<Mutant> all{
      {"deletion-irreversible", never, "delete", "writer.patch",
       [](State& s) { s.api.life = Life::live; }},
      {"phase-never-unknown", never, "lost-records", "worker.report",
       [](State& s) {
         when(s.kubelet.worker.seen.containers[0].state == Recorded::unknown,
              [&] { s.manager.cache.status.phase = Phase::Unknown; });
       }},
      {"healthy-not-restarted",
       "{restartPolicy: Always, containers: [{name: app, readiness: [ok, error], liveness: [ok]}]}",
       "none", "probe.readiness-error[app]",
       [](State& s) { s.kubelet.containers[0].probes.livenessFailed = true; }},
      {"no-false-failure", never, "none", "container.succeed[app]",
       [](State& s) { s.node.runtime.containers[0].exit = Exit::error; }},
      {"app-waits-for-init", withInit, "none", "container.fail[setup]",
       [](State& s) { s.node.runtime.containers[0].exit = Exit::success; }},
      {"stopped-before-removal", never, "delete", "informer.update",
       [](State& s) {
         when(s.api.deleted(), [&] { s.manager.writer.awaiting = Request::remove; });
       }},
      {"deleted-pod-ends", never, "delete", "worker.finish",
       [](State& s) { s.manager.cache.finished = false; }},
      {"image-change-applied", server, "image-change", "informer.update",
       [](State& s) {
         s.kubelet.worker.next.spec.containers[0].image =
             s.kubelet.informer.pod.spec.containers[0].image = 0;
       }},
      {"resize-converges", server, "resize", "worker.resize",
       [](State& s) { s.node.sizes[0].actuated = 0; }},
      {"restart-all-spares-pod",
       "{restartPolicy: Never, containers: [{name: app, restartAllOn: [restartsAll]}]}", "none",
       "writer.patch", [](State& s) { s.api.status.phase = Phase::Failed; }},
      {"disruption-kept", server, "eviction-api", "writer.patch",
       [](State& s) { s.api.status.disruptionTarget = false; }},
      {"gated-pod-waits", "{restartPolicy: Never, placement: gated, containers: [{name: app}]}",
       "none", "client.remove-scheduling-gate", [](State& s) { s.api.status.hasStartTime = true; }},
  };
  return all;
}

}  // namespace

TEST_CASE("a planted bug breaks a property that holds without it" * doctest::test_suite("slow")) {
  for (const Mutant& mutant : mutants()) {
    INFO(mutant.property);
    const Config config =
        test::configOf("reference", mutant.pod, "faults: [" + mutant.faults + "]");
    const Model mutated(config, [&](const Config&, Step& step) {
      if (step.name != mutant.step) return;
      step.body = [body = step.body, &mutant](State& s) {
        body(s);
        mutant.slip(s);
      };
    });
    CHECK(isReached(mutated, propertyNamed(mutant.property)));
    CHECK_FALSE(isReached(Model(config), propertyNamed(mutant.property)));
  }
}

TEST_CASE("some release breaks each property that has no planted bug" *
          doctest::test_suite("slow")) {
  std::set<std::string> unbroken;
  for (const Property& property : propertyTable()) {
    if (property.standing != Standing::witness) unbroken.emplace(property.name);
  }
  for (const Mutant& mutant : mutants()) unbroken.erase(mutant.property);
  const auto search = [&](const Config& config, const std::vector<std::string>& names) {
    const check::Job job{"test", config, check::propertiesNamed(names)};
    for (const check::Result& result :
         check::runJob(job, check::Engine::explicitStates, {}).results) {
      if (result.trace) unbroken.erase(std::string(result.property->name));
    }
  };
  for (const scenario::Scenario& scenario : scenario::builtInScenarios()) {
    const auto bug = std::ranges::find_if(scenario.expectations, &scenario::Expectation::violated);
    if (bug != scenario.expectations.end())
      search({bug->cluster, scenario.pods[0], scenario.bounds}, scenario.properties);
  }
  for (const auto& [release, pod, bounds] : std::vector<std::array<std::string, 3>>{
           {"1.17.2", never,
            "restarts: 0, faults: [eviction, force-delete, node-deleted, rejection, heartbeat-gap, "
            "lost-records], maxFaults: 1"},
           {"1.17.2", always, "restarts: 1, faults: [lost-records]"},
           {"1.17.2", never, "restarts: 0, faults: [delete]"},
           {"1.25.3", never, "restarts: 0, faults: [delete, lost-records]"},
           {"1.5.3", never, "restarts: 0, faults: [delete, lost-records]"},
           {"1.14", never, "restarts: 0, faults: [recreate]"},
           {"1.18", "{restartPolicy: Always, containers: [{name: app, startup: [ok]}]}",
            "restarts: 0, faults: [kubelet-restart]"}}) {
    search(test::configOf(release, pod, bounds), {unbroken.begin(), unbroken.end()});
  }
  for (const auto& [release, pod, bounds] : std::vector<std::array<std::string, 3>>{
           {"1.35.6", "{restartPolicy: Never, containers: [{name: app, postStart: true}]}",
            "faults: [kubelet-restart, hung-hook], maxFaults: 1"},
           {"1.37.2",
            "{restartPolicy: Always, containers: [{name: app, restartPolicy: Never}, {name: "
            "main}]}",
            "restarts: 0, faults: [reboot]"},
           {"1.37.2",
            "{restartPolicy: Always, containers: [{name: app, finishes: false}, {name: debug, "
            "role: ephemeral}]}",
            "restarts: 0, faults: [failed-start]"},
           {"1.37.2", "{restartPolicy: Never, observedGeneration: true, containers: [{name: app}]}",
            "faults: [image-change, node-deleted, eviction-api], maxFaults: 2"}}) {
    search(test::configOf(release, pod, bounds), {unbroken.begin(), unbroken.end()});
  }
  for (const std::string& name : unbroken) FAIL_CHECK(name);
}

TEST_CASE("no witness is reached by a kubelet that never learns of the pod") {
  const Model deaf(test::richConfigs("reference")[1], [](const Config&, Step& step) {
    if (step.name.starts_with("informer.") || step.actor == actor::podCollector)
      step.body = [](State&) { require(false); };
  });
  for (const Property& property : witnesses())
    CHECK_FALSE_MESSAGE(isReached(deaf, property), std::string(property.name));
}
