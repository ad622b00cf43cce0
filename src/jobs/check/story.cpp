#include "jobs/check/story.hpp"

#include <algorithm>

#include "engine/ir/evaluate.hpp"
#include "model/names.hpp"

namespace podproof::check {
namespace {

using namespace model;
using Words = std::vector<std::string>;

template <class Enum>
std::string wordFor(const Sym<Enum>& value, std::initializer_list<const char*> words) {
  return words.begin()[static_cast<std::size_t>(value.value())];
}

void addIf(Words& words, const Bool& condition, const std::string& word) {
  if (condition.value()) words.push_back(word);
}

std::string describeExit(const Sym<Exit>& exit) {
  return wordFor(
      exit, {"none", "exit 0", "exit with an error", "137 ContainerStatusUnknown", "255 Unknown",
             "128 StartError", "exit 0, no reason", "exit with a code that a rule names"});
}

/// "name: words" for each container that has any.
template <class Describe>
std::string perContainer(const Config& m, Words parts, Describe describe) {
  for (const std::size_t i : m.all()) {
    if (const Words words = describe(i); !words.empty())
      parts.push_back(m.pod.containers[i].name + ": " + join(words, ", "));
  }
  return join(parts, "; ");
}

Words describeEntry(const Config& m, std::size_t i, const ContainerStatus& entry) {
  if (entry.state.value() == Shown::absent) return {};
  Words words{wordFor(entry.state, {"", "waiting", "running", "terminated",
                                    "waiting (start blocked)", "waiting (created)"})};
  if (entry.terminated().value()) words.back() += " (" + describeExit(entry.exit) + ")";
  addIf(words, entry.ready && m.role(i) != Role::init, "ready");
  addIf(words, entry.running() && !entry.started, "not started");
  addIf(words, entry.last != Exit::none, "last state " + describeExit(entry.last));
  addIf(words, entry.restarts != 0,
        counted(static_cast<std::uint64_t>(entry.restarts.value()), "restart"));
  return words;
}

std::string describeTruth(const Config& m, const State& s) {
  return perContainer(m, {}, [&](std::size_t i) {
    const Truth& truth = s.node.containers[i];
    Words words{
        wordFor(truth.lastRun, {"has never run", "running", "exited 0", "ended with an error"})};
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

std::string describeStatus(const Config& m, const Status& status) {
  Words words{nameOf(status.phase.value())};
  if (status.reason.value() != Reason::none)
    words.back() += " (" + nameOf(status.reason.value()) + ")";
  addIf(words, status.initialized == Condition::False, "not Initialized");
  addIf(words, status.ready != Condition::absent, status.isReady().value() ? "Ready" : "not Ready");
  addIf(words, status.containersReady == Condition::True && !status.isReady(), "ContainersReady");
  addIf(words, status.disruptionTarget, "DisruptionTarget");
  addIf(words, status.gate, "gate open");
  return perContainer(m, {join(words, ", ")},
                      [&](std::size_t i) { return describeEntry(m, i, status.containers[i]); });
}

std::string describeRuntime(const Config& m, const Runtime& runtime) {
  return perContainer(
      m, {runtime.sandboxReady.value() ? "sandbox ready" : "no ready sandbox"}, [&](std::size_t i) {
        const Record& record = runtime.containers[i];
        Words words{record.exited().value() ? describeExit(record.exit)
                                            : wordFor(record.state, {"no record", "running", "",
                                                                     "created", "unknown"})};
        addIf(words, record.previous != Exit::none, "and an earlier record");
        return words;
      });
}

std::string describeCopy(const Config& m, const PodCopy& pod) {
  return (pod.deleted.value() ? "deleted, " : "") + describeStatus(m, pod.status);
}

std::string describeApi(const Config& m, const Api& api) {
  if (api.replacementWritten.value()) return "another pod of this name, with this pod's status";
  if (!api.present().value()) return api.replaced.value() ? "another pod of this name" : "gone";
  return wordFor(api.life, {"", "terminating, ", "held by a finalizer, "}) +
         describeStatus(m, api.status);
}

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
