#include "jobs/compare/views.hpp"

#include "bridge/pod_status.hpp"
#include "model/names.hpp"

namespace podproof::compare {
namespace {

using namespace model;

void keepStates(const Status& from, Status& to) {
  for (std::size_t i = 0; i < from.containers.size(); ++i) {
    const model::ContainerStatus& entry = from.containers[i];
    to.containers[i].state = pick(entry.waiting(), Shown::creating, entry.state);
    to.containers[i].exit = entry.exit;
    to.containers[i].started = entry.running();
  }
}

void keepHistory(const Status& from, Status& to) {
  keepStates(from, to);
  for (std::size_t i = 0; i < from.containers.size(); ++i) {
    to.containers[i].last = from.containers[i].last;
    to.containers[i].restarts = from.containers[i].restarts;
  }
}

void keepAll(const Status& from, Status& to) {
  to = from;
  for (model::ContainerStatus& entry : to.containers) entry.instance = 0;
}

/// The fields that a story has no words for, or names only when they are unusual.
std::vector<std::string> quietFields(const Config& m, const Status& status, bool whole) {
  std::vector<std::string> words;
  const auto add = [&](const std::string& name, const Sym<model::Condition>& condition) {
    if (condition.value() != model::Condition::absent)
      words.push_back(name + "=" + nameOf(condition.value()));
  };
  add("PodReadyToStartContainers", status.sandboxReady);
  if (status.initialized.value() == model::Condition::True) add("Initialized", status.initialized);
  add("ContainersReady", status.containersReady);
  if (status.unready.value() != Unready::ordinary)
    words.push_back("reason " + nameOf(status.unready.value()));
  if (status.hasStartTime.value()) words.emplace_back("startTime set");
  for (const std::size_t i : m.all()) {
    const model::ContainerStatus& entry = status.containers[i];
    const std::string& name = m.pod.containers[i].name;
    if (entry.ready.value() && m.role(i) == Role::init) words.push_back(name + " ready");
    if (whole && (entry.started && !entry.running()).value()) words.push_back(name + " started");
  }
  return words;
}

}  // namespace

Api View::of(const Api& api) const {
  Api view = ir::cleared(api);
  view.life = api.life;
  view.replacementWritten = api.replacementWritten;
  when(api.present(), [&] {
    view.status.phase = api.status.phase;
    keep(api.status, view.status);
  });
  return view;
}

Projection View::projection(const Config& m) const {
  return [this, &m](const Label& label) {
    const std::vector<ir::NodeId> constants = ir::flatten(of(apiOf(m, label)));
    return Label(constants.begin(), constants.end());
  };
}

const std::vector<View>& viewTable() {
  static const std::vector<View> table = {
      {"phase", "the phase and deletion", [](const Status&, Status&) {}},
      {"containers", "the phase, and each container's state and exit code", keepStates},
      {"ready", "the phase and Ready",
       [](const Status& from, Status& to) { to.ready = from.ready; }},
      {"history", "the phase, and each container's state, lastState and restartCount", keepHistory},
      {"reason", "the phase, its reason and DisruptionTarget",
       [](const Status& from, Status& to) {
         to.reason = from.reason;
         to.disruptionTarget = from.disruptionTarget;
       }},
      {"conditions", "the phase, Initialized and ContainersReady",
       [](const Status& from, Status& to) {
         to.initialized = from.initialized;
         to.containersReady = from.containersReady;
       }},
      {"sandbox", "the phase and PodReadyToStartContainers",
       [](const Status& from, Status& to) { to.sandboxReady = from.sandboxReady; }},
      {"whole", "every modelled field but container IDs", keepAll},
  };
  return table;
}

Api apiOf(const Config& m, const Label& label) {
  Api api(m.pod.containers.size());
  ir::fill(api, label);
  return api;
}

std::string describe(const Config& m, const View& view, const Label& label) {
  Api api = apiOf(m, label);
  const std::vector<std::string> quiet = quietFields(m, api.status, &view == &viewTable().back());
  api.status.containersReady = model::Condition::absent;
  return bridge::describeApi(m, api) + (quiet.empty() ? "" : " [" + join(quiet, ", ") + "]");
}

}  // namespace podproof::compare
