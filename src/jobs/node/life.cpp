#include "jobs/node/life.hpp"

#include <algorithm>

#include "bridge/exits.hpp"

namespace podproof::node {
namespace {

using model::Exit;
using Topic = bridge::Question::Topic;

/// A kubelet that goes round and round shows nothing.
constexpr int mostUnseenSteps = 5000;

/// The kubelet's defaults.
Clock::duration backOffAfter(int restarts) {
  return std::chrono::seconds(std::min(10 << std::clamp(restarts - 1, 0, 5), 300));
}

Exit classOf(int code, const Script& script) {
  return bridge::exitOf({kube::StateKind::terminated, code, code == 0 ? "Completed" : "Error"},
                        script.rules);
}

}  // namespace

Life::Life(std::shared_ptr<Machine> machine, std::vector<Script> scripts, bool keepsPath)
    : machine_(std::move(machine)),
      scripts_(std::move(scripts)),
      state_(machine_->model().system().initial()),
      since_(scripts_.size()),
      keepsPath_(keepsPath) {}

bool Life::advance(Clock::time_point now) {
  const std::string shown = machine_->shown(state_);
  std::set<std::pair<std::size_t, StepId>> tried;
  nextEvent_.reset();
  for (int steps = 0; steps < mostUnseenSteps; ++steps) {
    if (followsPlan()) {
      // After a client has acted, a step may no longer be possible.
      take(plan_.steps[next_++]);
    } else if (plan_.staysSo || !(takeOrdinary(tried) || takeTimed(now))) {
      return false;
    }
    if (machine_->shown(state_) != shown) return true;
  }
  return false;
}

bool Life::meet(std::optional<StepId> step) {
  const bool taken = take(step);
  plan_.staysSo = plan_.staysSo && !taken;
  return taken;
}

void Life::follow(Plan plan) {
  plan_ = std::move(plan);
  next_ = 0;
}

bool Life::take(std::optional<StepId> step) {
  const ir::Valuation* next = step ? machine_->after(state_, *step) : nullptr;
  if (!step || next == nullptr) return false;
  state_ = *next;
  if (machine_->model().steps()[*step].actor == model::actor::container) noteCodes(*step);
  if (keepsPath_) path_.push_back(*step);
  return true;
}

/// No step is taken twice from one state, so that a cycle ends.
bool Life::takeOrdinary(std::set<std::pair<std::size_t, StepId>>& tried) {
  for (std::size_t i = 0; i < scripts_.size(); ++i) {
    if (scripts_[i].stopCode == 0 && take(machine_->step("container.stop-cleanly", i))) return true;
  }
  const std::size_t here = std::hash<std::string>()({state_.begin(), state_.end()});
  for (const StepId step : machine_->urgent()) {
    if (machine_->after(state_, step) == nullptr) continue;
    // A write that is refused would be tried for ever.
    const bool repeats = machine_->model().steps()[step].name == "writer.wake";
    if (!repeats || tried.emplace(here, step).second) return take(step);
  }
  return std::ranges::any_of(machine_->chores(), [&](StepId step) {
    return tried.emplace(here, step).second && take(step);
  });
}

bool Life::takeTimed(Clock::time_point now) {
  const model::State state = machine_->model().stateOf(state_);
  nextEvent_.reset();
  for (std::size_t i = 0; i < scripts_.size(); ++i) {
    const model::Record& record = state.node.runtime.containers[i];
    const model::ContainerMemory& memory = state.kubelet.containers[i];
    const bool blocked = (memory.startBlocked && !memory.backOffOver).value();
    Since& since = since_[i];
    if (since.instance != record.instance.value() || since.blocked != blocked)
      since = {now, record.instance.value(), blocked};

    const std::optional<Clock::duration> wait = blocked ? backOffAfter(record.restarts.value())
                                                : record.running().value() ? scripts_[i].runTime
                                                                           : std::nullopt;
    if (!wait) continue;
    if (const Clock::time_point due = since.time + *wait; due > now) {
      nextEvent_ = std::min(nextEvent_.value_or(due), due);
    } else if (take(blocked ? machine_->step("kubelet.end-back-off", i) : exitStep(i, state))) {
      since.blocked = false;
      return true;
    }
  }
  return false;
}

std::optional<StepId> Life::exitStep(std::size_t i, const model::State& state) const {
  const int code = scripts_[i].codeOfRun(state.node.runtime.containers[i].restarts.value());
  const Exit exit = classOf(code, scripts_[i]);
  if (exit == Exit::success) return machine_->step("container.succeed", i);
  // A release that ignores restart rules has no such steps.
  const std::optional<StepId> byRule =
      exit == Exit::retryable     ? machine_->step("container.fail-retryably", i)
      : exit == Exit::restartsAll ? machine_->step("container.ask-restart-all", i)
                                  : std::nullopt;
  return byRule ? byRule : machine_->step("container.fail", i);
}

std::vector<StepId> Life::scriptedExits() const {
  const model::State state = machine_->model().stateOf(state_);
  std::vector<StepId> steps;
  for (std::size_t i = 0; i < scripts_.size(); ++i) {
    const std::optional<StepId> step = exitStep(i, state);
    if (step && scripts_[i].runTime) steps.push_back(*step);
  }
  return steps;
}

void Life::noteCodes(StepId step) {
  const model::State state = machine_->model().stateOf(state_);
  for (std::size_t i = 0; i < scripts_.size(); ++i) {
    const model::Record& record = state.node.runtime.containers[i];
    const int run = record.restarts.value();
    const int code = step == machine_->step("container.killed", i) ? scripts_[i].stopCode
                     : step == exitStep(i, state)                  ? scripts_[i].codeOfRun(run)
                                                                   : 0;
    const Topic topic = record.exit.value() == Exit::error ? Topic::errorCode : Topic::ruleCode;
    if (code != 0) choices_.answers[{topic, i, run}] = std::to_string(code);
  }
}

}  // namespace podproof::node
