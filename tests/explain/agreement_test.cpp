// Streams rendered from runs of the model: `audit` must judge them as the model's properties do,
// and `explain` must find its way back.
#include <doctest/doctest.h>

#include <random>

#include "engine/ir/evaluate.hpp"
#include "jobs/audit/auditor.hpp"
#include "model/names.hpp"
#include "recordings.hpp"

using namespace podproof;
using namespace podproof::model;

namespace {

kube::ContainerState ending(Exit exit, const std::string& id) {
  const std::map<Exit, std::pair<int, std::string>> endings = {
      {Exit::success, {0, "Completed"}},
      {Exit::error, {1, "Error"}},
      {Exit::lost, {137, "ContainerStatusUnknown"}},
      {Exit::rebooted, {255, "Unknown"}},
      {Exit::startError, {128, "StartError"}},
      {Exit::invented, {0, ""}}};
  if (exit == Exit::none) return {};
  const bool recorded = exit != Exit::lost && exit != Exit::invented;
  return {kube::StateKind::terminated, endings.at(exit).first, endings.at(exit).second,
          recorded ? id : ""};
}

kube::ContainerStatus render(const std::string& name, const ContainerStatus& entry) {
  const std::string id =
      entry.instance.value() == 0 ? "" : name + std::to_string(entry.instance.value());
  kube::ContainerStatus status{name,
                               ending(entry.exit.value(), id),
                               ending(entry.last.value(), ""),
                               id,
                               entry.restarts.value(),
                               entry.ready.value(),
                               entry.started.value()};
  if (entry.running().value()) status.state.kind = kube::StateKind::running;
  if (entry.waiting().value()) status.state.kind = kube::StateKind::waiting;
  if (entry.state.value() == Shown::creating) status.state.reason = "ContainerCreating";
  if (entry.state.value() == Shown::blocked) status.state.reason = "CrashLoopBackOff";
  return status;
}

kube::Event render(const Config& m, const Api& api, std::size_t number, std::string_view actor) {
  kube::Event event{number == 1 ? kube::EventType::added : kube::EventType::modified, number};
  if (!api.present().value()) event.type = kube::EventType::deleted;
  event.uid = event.name = "web";
  event.nodeName = "node";
  event.restartPolicy = static_cast<kube::RestartPolicy>(m.pod.policy);
  event.statusWriter = actor == actor::podCollector || actor == actor::nodeController
                           ? "kube-controller-manager"
                           : "kubelet";
  if (api.deleted().value()) {
    event.deletionTimestamp = 1000;
    event.deletionGracePeriodSeconds = api.life.value() == Life::terminating ? 30 : 0;
  }
  const Status& status = api.status;
  event.phase = static_cast<kube::Phase>(static_cast<int>(status.phase.value()) + 1);
  if (status.reason.value() != Reason::none) event.reason = nameOf(status.reason.value());
  for (const auto& [type, value] : {std::pair{"PodReadyToStartContainers", status.sandboxReady},
                                    {"Initialized", status.initialized},
                                    {"ContainersReady", status.containersReady},
                                    {"Ready", status.ready}}) {
    if (value.value() != Condition::absent)
      event.conditions.push_back({type, value.value() == Condition::True});
  }
  if (status.disruptionTarget.value()) {
    event.conditions.push_back(
        {"DisruptionTarget", true,
         api.collected.value() ? "DeletionByPodGC" : "TerminationByKubelet"});
  }
  for (const std::size_t i : m.all()) {
    const ContainerShape& shape = m.pod.containers[i];
    kube::Container container{shape.name};
    if (!shape.readiness.empty()) container.readinessProbe.emplace();
    if (!shape.startup.empty()) container.startupProbe.emplace();
    (m.role(i) == Role::app ? event.containers : event.initContainers).push_back(container);
    if (status.containers[i].state.value() == Shown::absent) continue;
    (m.role(i) == Role::app ? event.containerStatuses : event.initContainerStatuses)
        .push_back(render(shape.name, status.containers[i]));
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
    run.story += "\n" + step.name + ": " + check::describeApi(m, shown);
    // A made-up exit 0 can be true by luck, and anyone's removal looks like the kubelet's.
    for (const ContainerStatus& entry : shown.status.containers) {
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

template <class Check>
void forEachWalk(int walksPerModel, Check check) {
  std::mt19937 random(7);
  ContainerShape probed{"app"};
  probed.readiness = probed.startup = {Answer::ok, Answer::error};
  for (const char* release : {"1.8", "1.17.2", "1.22.4", "1.29.4", "1.34.3"}) {
    for (PodShape pod : {PodShape{Policy::Never, {{"app"}}},
                         {Policy::Always, {probed}},
                         {Policy::OnFailure, {{"setup", Role::init}, {"app"}}}}) {
      pod.finalizer = true;
      Config config{Cluster(release), pod, {2, {}, 2}};
      for (const FaultInfo& fault : faultTable()) config.bounds.faults[fault.id] = {};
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

TEST_CASE("explain finds a run for what the model itself shows") {
  forEachWalk(8, [](const Config& config, const Walk& run) {
    CHECK(explain::explainWith(explain::allFaults(), config.cluster.kubelet().name(), run.events)
              .verdict == explain::Verdict::explained);
  });
}
