#include "jobs/node/machine.hpp"

#include <algorithm>

#include "engine/ir/evaluate.hpp"

namespace podproof::node {
namespace {

constexpr std::size_t mostKnownStates = 2000;

constexpr std::array choreOrder{"loop.dispatch", "writer.periodic", "housekeeping.",
                                "kubelet.remove["};
/// Each status is sent, and each change seen, before the worker goes on. So no race is lost.
constexpr std::array urgentOrder{"writer.",     "informer.",        "probe.", "container.",
                                 "pleg.relist", "worker.back-off[", ""};

}  // namespace

model::Config withoutBounds(model::Config config, const std::set<model::Fault>& faults) {
  using enum model::Fault;
  config.bounds = {.restarts = std::nullopt, .countLimit = ir::valueLimit - 1};
  for (const model::Fault fault :
       {gracefulDelete, forceDelete, heartbeatGap, imageChange, deadline})
    config.bounds.faults[fault] = {};
  for (const model::Fault fault : faults) config.bounds.faults[fault] = {};
  return config;
}

Machine::Machine(model::Config config) : model_(std::move(config)) {
  const std::vector<model::Step>& steps = model_.steps();
  std::vector<StepId> left;
  for (StepId id = 0; id < steps.size(); ++id) {
    const std::string& name = steps[id].name;
    names_[name] = id;
    if (name.starts_with("worker.back-off[") ||
        (steps[id].fair && !name.starts_with("kubelet.end-back-off[")))
      left.push_back(id);
  }
  const auto take = [&](const auto& order, std::vector<StepId>& into) {
    for (const char* start : order) {
      const auto matches = [&](StepId id) { return steps[id].name.starts_with(start); };
      std::ranges::copy_if(left, std::back_inserter(into), matches);
      std::erase_if(left, matches);
    }
  };
  take(choreOrder, chores_);
  take(urgentOrder, urgent_);

  const std::vector<ir::Variable>& variables = model_.system().variables;
  for (std::size_t i = 0; i < variables.size(); ++i) {
    const std::string& name = variables[i].name;
    if (name.starts_with("api.status.") || name == "api.life" || name == "api.finalizer")
      shownVariables_.push_back(i);
  }
}

std::optional<StepId> Machine::step(const std::string& name) const {
  const auto found = names_.find(name);
  return found == names_.end() ? std::nullopt : std::optional(found->second);
}

std::optional<StepId> Machine::step(std::string_view name, std::size_t container) const {
  return step(model::named(config(), name, container));
}

const ir::Valuation* Machine::after(const ir::Valuation& state, StepId step) {
  const ir::System& system = model_.system();
  if (known_.size() > mostKnownStates) known_.clear();
  Known& known = known_[{state.begin(), state.end()}];
  if (known.enabled.empty()) {
    ir::Evaluation value(system.expressions, state);
    for (const ir::Action& action : system.actions)
      known.enabled.push_back(value(action.guard) != 0);
  }
  if (!known.enabled[step]) return nullptr;
  ir::Valuation& next = known.next[step];
  if (next.empty())
    next = ir::Evaluation(system.expressions, state).after(system.actions[step]).value_or(state);
  return next == state ? nullptr : &next;
}

std::string Machine::shown(const ir::Valuation& state) const {
  std::string values;
  for (const std::size_t i : shownVariables_) values += static_cast<char>(state[i]);
  return values;
}

}  // namespace podproof::node
