#include "simulated_pod.hpp"

#include <algorithm>
#include <sstream>

using namespace podproof;
using State = ContainerInstance::State;

namespace {

constexpr std::chrono::seconds restartDelay{1};
constexpr int endedBySigterm = 143;

/// The instance that a state in the API tells of, if any.
void addInstance(RuntimeContainer& record, const ContainerState& state, const std::string& id,
                 int restartCount) {
  if (!state.isRunning() && !state.isTerminated()) return;
  record.instances.push_back({.id = id,
                              .state = state.isRunning() ? State::running : State::exited,
                              .exitCode = state.exitCode,
                              .reason = state.reason,
                              .restartCount = restartCount,
                              .startedAt = state.startedAt,
                              .finishedAt = state.finishedAt});
}

bool matches(const RestartRule& rule, int exitCode) {
  const bool listed = std::ranges::count(rule.exitCodes, exitCode) > 0;
  return listed == (rule.op == RestartRule::Operator::in);
}

}  // namespace

SimulatedPod::SimulatedPod(const WatchedPod& watched)
    : uid_(watched.pod.metadata.uid), policy_(watched.pod.spec.restartPolicy) {
  status_.sandboxReady = true;
  for (const Container& init : watched.pod.spec.initContainers) {
    add(watched, init, init.restartPolicy == RestartPolicy::always ? Role::sidecar : Role::init);
  }
  for (const Container& app : watched.pod.spec.containers) add(watched, app, Role::app);
}

std::optional<std::vector<SimulatedPod::Run>> SimulatedPod::parseScript(const std::string& text) {
  std::istringstream input(text + ",");
  std::vector<Run> script;
  while (!(input >> std::ws).eof()) {
    int length = 0;
    int code = 0;
    char colon = 0;
    char comma = 0;
    input >> length >> colon >> code >> comma;
    if (!input || colon != ':' || comma != ',' || length < 0 || code < 0 || code > 255) return {};
    script.push_back({std::chrono::milliseconds(length), code});
  }
  return script;
}

void SimulatedPod::add(const WatchedPod& watched, const Container& spec, Role role) {
  Process process{spec, role, std::vector<Run>(), Clock::now()};
  RuntimeContainer& record = status_.containers[spec.name];
  record.readiness = record.startup = ProbeView::success;

  const std::string key = "simulate/" + spec.name;
  if (const auto script = watched.annotations.find(key); script != watched.annotations.end()) {
    process.script = parseScript(script->second);
  } else if (role == Role::init) {
    process.script->push_back({std::chrono::milliseconds(0), 0});
  }
  if (!process.script) {
    record.startError = {"CreateContainerConfigError",
                         "the annotation " + key + " is not a list of MILLISECONDS:EXITCODE"};
  }

  if (const ContainerStatus* shown = watched.pod.status.container(spec.name)) {
    addInstance(record, shown->state, shown->containerID, shown->restartCount);
    const int lastCount = shown->restartCount - (record.instances.empty() ? 0 : 1);
    addInstance(record, shown->lastState, shown->lastState.containerID, lastCount);
  }
  processes_.push_back(std::move(process));
}

const ContainerInstance* SimulatedPod::newest(const Process& process) const {
  const auto& instances = status_.containers.at(process.spec.name).instances;
  return instances.empty() ? nullptr : &instances.front();
}

bool SimulatedPod::hasEndedForGood(const Process& process) const {
  const ContainerInstance* last = newest(process);
  if (!last || last->state != State::exited) return false;
  if (process.role == Role::init && last->exitCode == 0) return true;
  for (const RestartRule& rule : process.spec.restartPolicyRules) {
    if (matches(rule, last->exitCode)) return false;
  }
  const RestartPolicy policy = process.spec.restartPolicy.value_or(policy_);
  return policy == RestartPolicy::never ||
         (policy == RestartPolicy::onFailure && last->exitCode == 0);
}

bool SimulatedPod::letsOthersStart(const Process& process) const {
  if (process.role == Role::init) return hasEndedForGood(process) && newest(process)->exitCode == 0;
  return process.role == Role::app || newest(process);
}

bool SimulatedPod::isDone() const {
  for (const Process& process : processes_) {
    if (process.role == Role::sidecar) continue;
    if (!hasEndedForGood(process)) return false;
    if (!letsOthersStart(process)) return true;  // an init container has failed
  }
  return true;
}

bool SimulatedPod::advance() {
  const RuntimeStatus before = status_;
  for (Process& process : processes_) {
    advance(process);
    if (!letsOthersStart(process)) break;
  }
  return status_ != before;
}

void SimulatedPod::advance(Process& process) {
  if (!process.script || hasEndedForGood(process)) return;
  const ContainerInstance* last = newest(process);
  const auto elapsed = Clock::now() - process.since;
  if (!last) {
    start(process, 0);
  } else if (last->state == State::exited) {
    if (elapsed >= restartDelay) start(process, last->restartCount + 1);
  } else if (!process.script->empty()) {
    const auto index = std::min<std::size_t>(last->restartCount, process.script->size() - 1);
    const Run& run = process.script->at(index);
    if (elapsed >= run.length) end(process, run.exitCode);
  }
}

void SimulatedPod::start(Process& process, int restartCount) {
  auto& instances = status_.containers[process.spec.name].instances;
  if (instances.size() > 1) instances.pop_back();  // a status shows only two
  const std::string id = uid_ + "-" + process.spec.name + "-" + std::to_string(restartCount);
  instances.insert(instances.begin(), {.id = "simulated://" + id,
                                       .state = State::running,
                                       .restartCount = restartCount,
                                       .startedAt = StatusManager::systemTime()});
  process.since = Clock::now();
}

void SimulatedPod::end(Process& process, int exitCode) {
  ContainerInstance& instance = status_.containers[process.spec.name].instances.front();
  instance.state = State::exited;
  instance.exitCode = exitCode;
  instance.reason = exitCode == 0 ? "Completed" : "Error";
  instance.finishedAt = StatusManager::systemTime();
  process.since = Clock::now();
}

void SimulatedPod::stop() {
  for (Process& process : processes_) {
    const ContainerInstance* last = newest(process);
    if (last && last->state == State::running) end(process, endedBySigterm);
  }
  status_.sandboxReady = false;
}
