// Streams rendered from runs of the model: `audit` must judge them as the model's properties do,
// and `explain` must find its way back.
#include <doctest/doctest.h>

#include <random>

#include "engine/ir/evaluate.hpp"
#include "jobs/audit/auditor.hpp"
#include "model/names.hpp"
#include "recordings.hpp"
#include "tests/bridge/pods.hpp"
#include "tests/setting.hpp"

using namespace podproof;
using namespace podproof::model;

namespace {

kube::Event render(const Config& m, const Api& api, std::size_t number, std::string_view actor) {
  kube::Event event = test::asSeen(m, api.status);
  event.number = number;
  event.type = number == 1 ? kube::EventType::added : kube::EventType::modified;
  if (!api.present().value()) event.type = kube::EventType::deleted;
  event.nodeName = "node";
  event.statusWriter = actor == actor::podCollector || actor == actor::nodeController
                           ? "kube-controller-manager"
                           : "kubelet";
  if (api.deleted().value()) {
    event.deletionTimestamp = 1000;
    event.deletionGracePeriodSeconds = api.life.value() == Life::terminating ? 30 : 0;
  }
  for (kube::Condition& condition : event.conditions) {
    if (condition.type == bridge::disruptionType && api.collected.value())
      condition.reason = bridge::disruptedByPodGC;
  }
  // The model has no clock, and does not know which run a last state is of.
  for (auto* entries : {&event.initContainerStatuses, &event.containerStatuses}) {
    for (kube::ContainerStatus& entry : *entries) {
      entry.state.startedAt = entry.state.finishedAt = 0;
      entry.lastState = {entry.lastState.kind, entry.lastState.exitCode, entry.lastState.reason};
    }
  }
  return event;
}

struct Walk {
  explain::Events events;
  std::set<std::string> broken;
  /// Properties that only look broken: the stream lacks what would clear the kubelet.
  std::set<std::string> suspect;
  std::string story;
};

/// A random run, until the pod's grace period is 0.
Walk walk(const Model& model, std::mt19937& random) {
  const Config& m = model.config();
  ir::Valuation values = model.system().initial();
  Walk run{{render(m, model.stateOf(values).api, 1, "")}};
  for (int steps = 0; steps < 120 && !run.events.back().graceIsOver(); ++steps) {
    ir::Evaluation value(model.system().expressions, values);
    std::vector<double> weights;
    for (std::size_t i = 0; i < model.steps().size(); ++i) {
      const Step& step = model.steps()[i];
      weights.push_back(value(model.system().actions[i].guard) * (step.fault ? 1
                                                                  : step.actor == actor::writer
                                                                      ? 60
                                                                      : 30));
    }
    const std::size_t taken =
        std::discrete_distribution<std::size_t>(weights.begin(), weights.end())(random);
    const State before = model.stateOf(values);
    values = value.after(model.system().actions[taken]).value_or(values);
    const State after = model.stateOf(values);
    if (before.api.life.value() == after.api.life.value() &&
        ir::same(before.api.status, after.api.status).value())
      continue;

    const Step& step = model.steps()[taken];
    Api shown = after.api;
    if (!shown.present().value()) shown.status = before.api.status;
    run.events.push_back(render(m, shown, run.events.size() + 1, step.actor));
    run.story += "\n" + step.name + ": " + bridge::describeApi(m, shown);
    // A made-up exit 0 can be true by luck, and anyone's removal looks like the kubelet's.
    for (const model::ContainerStatus& entry : shown.status.containers) {
      if (entry.exit.value() == Exit::invented) run.suspect.emplace("no-false-success");
    }
    if (run.events.back().graceIsOver() && step.actor != actor::writer)
      run.suspect.emplace("terminal-before-removal");
    for (const Property& property : propertyTable()) {
      if ((property.always != nullptr && !property.always(m, after).value()) ||
          (property.everyStep != nullptr &&
           !property.everyStep(m, {before, step, after}).value())) {
        run.broken.emplace(property.name);
      }
    }
  }
  return run;
}

ContainerShape probedApp() {
  ContainerShape probed{"app"};
  probed.readiness = probed.startup = {Answer::ok, Answer::error};
  return probed;
}

std::vector<PodShape> smallPods() {
  return {{Policy::Never, {{"app"}}},
          {Policy::Always, {probedApp()}},
          {Policy::OnFailure, {{"setup", Role::init}, {"app"}}}};
}

template <class Check>
void forEachWalk(int walksPerModel, Check check, const std::vector<PodShape>& pods = smallPods()) {
  std::mt19937 random(test::setting("PODPROOF_SEED", 7));
  for (const char* release : {"1.8", "1.17.2", "1.22.4", "1.29.4", "1.34.3", "1.37.2"}) {
    for (PodShape pod : pods) {
      pod.finalizer = true;
      Config config{Cluster(release), pod, {2, {}, 2}};
      for (const Fault fault : commonFaults()) config.bounds.faults[fault] = {};
      config.bounds.faults.erase(Fault::recreate);
      config.bounds.faults.erase(Fault::deadline);
      const Model model(config);
      for (int i = 0; i < walksPerModel; ++i) {
        const Walk run = walk(model, random);
        INFO(std::string(release), " ", pod.describe(), run.story);
        check(config, run);
      }
    }
  }
}

}  // namespace

TEST_CASE("a rule of audit agrees with the property of the same name") {
  // These also look at what really ran, or at who acted, so a stream can hide their violation.
  const std::set<std::string> needTruth = {
      "no-false-success",       "succeeded-means-all-exited-zero", "terminal-implies-stopped",
      "never-means-no-restart", "terminal-before-removal",         "probe-gates-respected"};
  std::map<std::string, int> agreed;
  forEachWalk(150, [&](const Config& config, const Walk& run) {
    audit::Auditor auditor({config.cluster});
    std::set<std::string> found;
    for (const kube::Event& event : run.events) {
      for (const audit::Finding& finding : auditor.observe(event))
        found.emplace(audit::infoOf(finding.rule).name);
    }
    for (const audit::RuleInfo& rule : audit::ruleTable()) {
      const std::string name(rule.name);
      const auto property = std::ranges::find(propertyTable(), name, &Property::name);
      if (property == propertyTable().end() || property->recurs != nullptr) continue;
      const bool broken = run.broken.contains(name);
      const bool excused = (broken ? needTruth : run.suspect).contains(name);
      CHECK_MESSAGE((broken == found.contains(name) || excused), name, " is broken: ", broken);
      if (broken && found.contains(name)) ++agreed[name];
    }
  });
  CHECK(agreed.size() >= 10);
}

TEST_CASE("the search that confirms a rejection follows what the model itself shows") {
  std::optional<explain::Machine> machine;
  forEachWalk(8, [&](Config config, const Walk& run) {
    config.bounds = {std::nullopt, config.bounds.faults, std::nullopt, explain::countLimit};
    if (!machine || machine->model()->config().pod.describe() != config.pod.describe())
      machine.emplace(std::make_shared<const Model>(config), check::Recipe::adding);
    const std::vector<explain::Sighting> sightings = explain::historyOf(run.events).sightings;
    const explain::Match match = explain::match(*machine, sightings, 2, {.memory = 100U << 20U});
    CHECK((match.reached + 1 == sightings.size() || match.cutoff == ir::Cutoff::memory));
  });
}

TEST_CASE("the bound on wide pods loses no stream that the model itself shows") {
  std::optional<explain::Machine> machine;
  std::size_t followed = 0, walks = 0;
  const auto check = [&](Config config, const Walk& run) {
    config.bounds = {std::nullopt, config.bounds.faults, std::nullopt, explain::countLimit};
    if (!machine || machine->model()->config().pod.describe() != config.pod.describe())
      machine.emplace(std::make_shared<const Model>(config), check::Recipe::adding);
    const std::vector<explain::Sighting> sightings = explain::historyOf(run.events).sightings;
    const explain::Match match =
        explain::match(*machine, sightings, 2, {.memory = 60U << 20U}, {}, explain::Timing::late);
    CHECK_MESSAGE((match.reached + 1 == sightings.size() || match.cutoff == ir::Cutoff::memory),
                  "at event ", sightings[match.reached].lastEvent);
    followed += match.reached + 1 == sightings.size() ? 1 : 0;
    ++walks;
  };
  forEachWalk(static_cast<int>(test::setting("PODPROOF_WALKS", 3)), check,
              {{Policy::Never, {{"a"}, {"b"}, {"c"}}},
               {Policy::Always, {probedApp(), {"b"}}},
               {Policy::OnFailure, {{"setup", Role::init}, {"a"}, {"b"}}}});
  MESSAGE(followed, " of ", walks, " followed");
  CHECK(followed * 2 > walks);
}

TEST_CASE("explain finds a run for what the model itself shows") {
  forEachWalk(8, [](const Config& config, const Walk& run) {
    CHECK(explain::explainWith(explain::allFaults(), config.cluster.kubelet().name(), run.events)
              .verdict == explain::Verdict::explained);
  });
}
