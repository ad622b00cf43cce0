#include "jobs/check/follower.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "engine/ir/evaluate.hpp"
#include "support/text.hpp"

namespace podproof::check {

bool Follower::take(const std::string& step) {
  const ir::System& system = model_.system();
  const auto action = std::ranges::find(system.actions, step, &ir::Action::name);
  if (action == system.actions.end()) return false;
  std::optional<ir::Valuation> next = ir::Evaluation(system.expressions, state_).after(*action);
  if (!next) return false;
  state_ = std::move(*next);
  path_.actions.push_back(static_cast<std::uint32_t>(action - system.actions.begin()));
  return true;
}

bool Follower::takeIfItChanges(const std::string& step) {
  const ir::Valuation before = state_;
  if (take(step) && state_ == before) path_.actions.pop_back();
  return state_ != before;
}

void Follower::beginSend() {
  if (takeIfItChanges("writer.wake") || takeIfItChanges("writer.periodic")) return;
  Follower informed = *this;
  if (!informed.take("informer.update") || !informed.takeIfItChanges("writer.periodic")) return;
  state_ = informed.state_;
  path_ = informed.path_;
}

std::string Follower::whyNot(const std::string& step) const {
  ir::Evaluation value(model_.system().expressions, state_);
  std::vector<std::string> enabled;
  for (const ir::Action& action : model_.system().actions) {
    if (value(action.guard) != 0) enabled.push_back(action.name);
  }
  return fmt::format("'{}' cannot happen here; valid choices: {}", step, join(enabled, ", "));
}

std::string Follower::differenceFrom(const std::map<std::string, std::string>& stored) const {
  for (std::size_t i = 0; i < state_.size(); ++i) {
    const ir::Variable& variable = model_.system().variables[i];
    const auto found = stored.find(variable.name);
    if (found != stored.end() && found->second != variable.text(state_[i])) {
      return fmt::format("the file has {} = {}, but the model gives {}", found->first,
                         found->second, variable.text(state_[i]));
    }
  }
  return {};
}

}  // namespace podproof::check
