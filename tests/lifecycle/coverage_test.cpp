// Nothing in the model is dead weight: no fix, switch or step.
#include <fmt/core.h>

#include <algorithm>
#include <random>
#include <set>

#include "engine/ir/evaluate.hpp"
#include "engine/ir/slice.hpp"
#include "engine/search/explore.hpp"
#include "jobs/check/passes.hpp"
#include "tests/lifecycle/configs.hpp"

using namespace podproof;
using namespace podproof::model;
using test::richConfigs;

namespace {

/// Depends on what the actions compute, and not on the numbers of the nodes.
std::size_t fingerprint(const Config& config) {
  const ir::System system = ir::withoutConstants(Model(config).system());
  const auto mix = [](std::size_t a, std::size_t b) {
    return (a ^ a >> 29U) * 0x9E3779B97F4A7C15ULL + b;
  };
  std::vector<std::size_t> hashes(system.expressions.size());
  for (ir::NodeId id = 0; id < hashes.size(); ++id) {
    const auto [op, a, b, c] = system.expressions[id];
    const bool leaf = op == ir::Op::constant || op == ir::Op::variable;
    const bool commutes = op == ir::Op::both || op == ir::Op::either || op == ir::Op::equal;
    const std::size_t operands = leaf       ? a
                                 : commutes ? hashes[a] + hashes[b]
                                            : mix(mix(hashes[a], hashes[b]), hashes[c]);
    hashes[id] = mix(mix(operands, static_cast<std::size_t>(op) + 1), 0);
  }
  std::size_t all = 0;
  for (const ir::NodeId root : system.roots()) all = mix(all, hashes[root]);
  return all;
}

std::string withoutContainer(const std::string& step) { return step.substr(0, step.find('[')); }

}  // namespace

TEST_CASE("each of reference's own fixes saves a property") {
  struct Need {
    std::string fix, property, pod, faults;
  };
  const std::vector<Need> needs{
      {"holdJudgedAtSnapshot", "terminal-implies-stopped", test::never, "eviction, lost-records"},
      {"mergeKeepsTerminal", "terminal-phase-immutable", test::never, "node-deleted"},
      {"patchCarriesVersion", "terminal-phase-immutable", test::never, "node-deleted"},
      {"finishedStaysFinished", "ready-converges", test::never, "lost-records, kubelet-restart"},
      {"successNeedsRecord", "succeeded-means-all-exited-zero", test::always,
       "eviction, lost-records"},
      {"recordsKeptUntilStopped", "exit-code-kept", test::never, "eviction"},
      {"unstartedStaysWaiting", "rejected-never-ran", test::never, "rejection, kubelet-restart"},
      {"killClearsReady", "killed-pod-not-ready", test::always, "eviction"},
      {"flagsFollowInstance", "probe-gates-respected",
       "{restartPolicy: Always, containers: [{name: app, readiness: [ok, error]}]}",
       "kubelet-restart"},
      {"ownPolicyInNewSandbox", "own-policy-restarts",
       "{restartPolicy: Never, containers: [{name: app, restartPolicy: Always}]}", "reboot"},
      {"ephemeralStartsOnce", "ephemeral-runs-once",
       "{restartPolicy: Never, containers: [{name: app, finishes: false}, {name: debug, role: "
       "ephemeral, finishes: false}]}",
       "lost-records"},
      {"unstartedLeavesLastState", "last-state-kept", test::always, "failed-start"},
      {"killKeepsNewerPod", "succeeded-means-all-exited-zero", test::always,
       "delete, eviction, failed-start"},
      {"hookEndsWithPod", "deleted-pod-ends",
       "{restartPolicy: Never, containers: [{name: app, postStart: true}]}", "hung-hook, delete"},
      {"terminateEndsRestart", "restart-all-ends",
       "{restartPolicy: Never, containers: [{name: setup, role: init, finishes: false, "
       "restartAllOn: [restartsAll]}, {name: app, finishes: false}]}",
       "delete"},
      {"unstartedGetsSandbox", "eventually-started", test::never, "reboot"},
      {"shutdownMarksUnready", "unready-converges", test::always, "shutdown"},
      {"statusKeptUntilFinished", "pending-only-after-loss",
       "{restartPolicy: Always, static: true, containers: [{name: app}]}", "delete"},
      {"admittedOnce", "restart-keeps-admission", test::always, "kubelet-restart, rejection"}};
  for (const SwitchInfo& info : switchTable()) {
    if (!info.since.empty()) continue;
    INFO(std::string(info.name));
    const auto need = std::ranges::find(needs, info.name, &Need::fix);
    REQUIRE((need != needs.end()));
    Config config = test::configOf("reference", need->pod, "faults: [" + need->faults + "]");
    CHECK(test::resultOf(config, need->property).verdict == check::Verdict::holds);
    config.cluster.set(need->fix + "=off");
    CHECK(test::resultOf(config, need->property).verdict == check::Verdict::violated);
  }
}

TEST_CASE("every switch changes the system of the release that brought it" *
          doctest::test_suite("slow")) {
  for (const SwitchInfo& info : switchTable()) {
    INFO(std::string(info.name));
    const std::string release(isUpcoming(info)     ? "1.37"
                              : info.since.empty() ? "reference"
                                                   : info.since.front());
    CHECK(std::ranges::any_of(richConfigs(release), [&](Config config) {
      const std::size_t with = fingerprint(config);
      config.cluster.set(std::string(info.name) + (isUpcoming(info) ? "=on" : "=off"));
      return fingerprint(config) != with;
    }));
  }
}

TEST_CASE("every step happens in some run" * doctest::test_suite("slow")) {
  std::set<std::string> declared, fired;
  std::mt19937 random(1);
  for (const char* release : {"1.5.3", "1.16.4", "1.25.3", "reference"}) {
    for (const Config& config : richConfigs(release)) {
      const ir::System system = Model(config).system();
      std::vector<std::string> names;
      for (const ir::Action& action : system.actions)
        names.push_back(withoutContainer(action.name));
      declared.insert(names.begin(), names.end());
      for (int walk = 0; walk < 40; ++walk) {
        ir::Valuation state = system.initial();
        for (int step = 0; step < 80; ++step) {
          ir::Evaluation value(system.expressions, state);
          // Mostly fair steps, so that the faults are not all spent before the pod has started.
          const bool anyStep = random() % 5 == 0;
          std::vector<const ir::Action*> choices;
          for (std::size_t i = 0; i < names.size(); ++i) {
            if (value(system.actions[i].guard) == 0) continue;
            fired.insert(names[i]);
            if (anyStep || system.actions[i].fair) choices.push_back(&system.actions[i]);
          }
          if (!choices.empty())
            state = value.after(*choices[random() % choices.size()]).value_or(state);
        }
      }
    }
  }
  // Some steps need a fault at just the right time, which a walk seldom finds.
  for (const auto& [pod, faults] :
       {std::pair{"owner: DaemonSet, containers: [{name: app}]", "all, maxFaults: 1"},
        {"containers: [{name: app, finishes: false}]", "[resize]"},
        {"containers: [{name: app, finishes: false, postStart: true, preStop: true}]",
         "[delete, hung-hook, grace-expiry], maxFaults: 2"}}) {
    const Model server(test::configOf("reference",
                                      fmt::format("{{restartPolicy: Always, {}}}", pod),
                                      fmt::format("restarts: 0, faults: {}", faults)));
    const std::vector<bool> enabled =
        search::explore(reduced(server, server.system(), check::Recipe::quick).system, {}).fired;
    for (std::size_t i = 0; i < enabled.size(); ++i) {
      if (enabled[i]) fired.insert(withoutContainer(server.steps()[i].name));
    }
  }
  CHECK(declared.size() > 40);
  for (const std::string& name : declared) CHECK_MESSAGE(fired.contains(name), name);
}

TEST_CASE("a feature leaves no variable in a pod that does not use it") {
  const Model model(test::configOf("1.37.2", test::always, "restarts: 2, faults: all"));
  for (const ir::Variable& variable : ir::withoutConstants(model.system()).variables) {
    for (const char* feature :
         {"spec.", "esize", "sizes", "eneration", "placement", "evicting", "allRestarting",
          "preStop", "postStart", "oomKilled", "graceOver", ".reset", ".outdated", ".image"})
      CHECK_MESSAGE(variable.name.find(feature) == std::string::npos, variable.name);
  }
}
