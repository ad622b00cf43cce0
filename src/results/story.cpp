#include "results/story.hpp"

#include <algorithm>

#include "bridge/pod_status.hpp"
#include "bridge/runtime.hpp"
#include "bridge/words.hpp"
#include "engine/ir/evaluate.hpp"
#include "model/names.hpp"

namespace podproof::check {
namespace {

using namespace model;
using bridge::addIf;
using bridge::describeApi;
using bridge::describeCopy;
using bridge::describeRuntime;
using bridge::describeStatus;
using bridge::Words;

std::string describeTruth(const Config& m, const State& s) {
  return bridge::perContainer(m, {}, [&](std::size_t i) {
    const Truth& truth = s.node.containers[i];
    Words words{bridge::wordFor(truth.lastRun,
                                {"has never run", "running", "exited 0", "ended with an error"})};
    addIf(words, truth.ranAgain, "not its first run");
    addIf(words, truth.answer == Answer::redirectToOtherHost,
          "answered its probe with a redirect to another host");
    return words;
  });
}

std::string describeWriter(const Config& m, const Writer& writer) {
  if (writer.awaiting.value() == Request::remove) return "about to delete the pod";
  if (writer.awaiting.value() == Request::none) return "";
  return (writer.awaiting.value() == Request::get ? "holds the snapshot " : "about to write ") +
         describeStatus(m, writer.status);
}

std::string describePlan(const Config& m, const Worker& worker) {
  Words words;
  addIf(words, worker.round == Round::stopping, "kill the pod");
  for (const std::size_t i : m.all())
    addIf(words, worker.plan.containers[i].kill, "kill " + m.pod.containers[i].name);
  addIf(words, worker.plan.stopSandbox, "stop the sandbox");
  addIf(words, worker.plan.createSandbox, "create a sandbox");
  for (const std::size_t i : m.all()) {
    addIf(words, worker.plan.containers[i].start != Starting::no,
          "start " + m.pod.containers[i].name);
  }
  return join(words, ", ");
}

std::string describeController(const Config& m, const Controller& controller) {
  if (m.pod.owner == Owner::none) return "";
  Words words{controller.countsAvailable.value() ? "counts the pod as available"
                                                 : "counts the pod as unavailable"};
  addIf(words, controller.queued, "has it queued");
  words.emplace_back(controller.recheckDue.value() ? "will recheck" : "no recheck is due");
  return join(words, ", ");
}

/// An empty text is not worth a line.
std::vector<std::pair<std::string, std::string>> places(const Config& m, const State& s) {
  const Informer& informer = s.kubelet.informer;
  const Worker& worker = s.kubelet.worker;
  const StatusCache& cache = s.manager.cache;
  const bool waits = worker.round.value() == Round::taken;
  return {
      {"informer", informer.known.value() == Known::present ? describeCopy(m, informer.pod) : ""},
      {"worker stage", worker.stage.value() > Stage::sync ? nameOf(worker.stage.value()) : ""},
      {"pending update", worker.pending.value() ? describeCopy(m, worker.next) : ""},
      {"worker's pod", waits ? describeCopy(m, worker.pod) : ""},
      {"runtime cache", worker.fresh.value() && worker.round.value() <= Round::taken
                            ? describeRuntime(m, worker.seen)
                            : ""},
      {"status cache", cache.present.value() ? describeStatus(m, cache.status) : "empty"},
      {"worker will", describePlan(m, worker)},
      {"runtime", describeRuntime(m, s.node.runtime)},
      {"status writer", describeWriter(m, s.manager.writer)},
      {"controller", describeController(m, s.controller)},
  };
}

std::vector<Copy> copiesOf(const Config& m, const State& s) {
  constexpr std::string_view server = "API server";
  constexpr std::string_view cache = "status cache";
  const bool fetched = s.manager.writer.awaiting.value() != Request::get;
  const auto all = places(m, s);
  const auto copy = [&](std::string_view place, std::string_view from, std::string_view to) {
    const auto found =
        std::ranges::find_if(all, [&](const auto& held) { return held.first == place; });
    return Copy{place, found == all.end() ? "" : found->second, from, to};
  };
  return {{"in truth", describeTruth(m, s)},
          copy("runtime", "", actor::runtime),
          copy("runtime cache", actor::runtime, ""),
          copy(cache, "", cache),
          copy("status writer", fetched ? server : cache, ""),
          {"API shows", describeApi(m, s.api), "", server},
          copy("informer", server, ""),
          copy("worker's pod", "", "")};
}

}  // namespace

Story tell(const Model& model, const ir::Path& path) {
  const Config& m = model.config();
  const std::vector<ir::Valuation> values = ir::run(model.system(), path.actions);
  Story story{{}, path.loop, copiesOf(m, model.stateOf(values.front()))};
  for (std::size_t i = 1; i < values.size(); ++i) {
    const Step& step = model.steps()[path.actions[i - 1]];
    const State before = model.stateOf(values[i - 1]);
    const State after = model.stateOf(values[i]);
    Scene scene{step.name,
                std::string(step.actor),
                step.text,
                std::string(step.file) + ":" + std::to_string(step.line),
                std::string(step.upstream),
                {},
                describeApi(m, after.api),
                describeTruth(m, after),
                copiesOf(m, after),
                step.fault.has_value()};
    const auto old = places(m, before);
    for (const auto& place : places(m, after)) {
      if (!place.second.empty() && std::ranges::count(old, place) == 0)
        scene.changes.push_back(place);
    }
    story.scenes.push_back(std::move(scene));
  }
  return story;
}

}  // namespace podproof::check
