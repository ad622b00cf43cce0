#include "jobs/check/race.hpp"

#include <algorithm>

#include "engine/ir/evaluate.hpp"
#include "engine/ir/slice.hpp"

namespace podproof::check {
namespace {

/// How often each fair step gets its turn after the trace, so that a violation is not just put off.
constexpr int fairRounds = 12;

class Reordering {
 public:
  explicit Reordering(const Trace& trace)
      : system_(ir::slice(trace.model->withGoals({trace.property}))),
        steps_(trace.path.actions),
        states_(ir::run(system_, steps_)) {}

  bool isSafe(const Race& race) {
    now_ = states_[race.first];
    broken_ = false;
    if (!take(steps_[race.second])) return false;
    for (std::size_t i = race.first; i < steps_.size() && !broken_; ++i) {
      // A run in which the first step just falls away shows no order.
      if (i != race.second && !take(steps_[i]) && i == race.first) return false;
    }
    for (int round = 0; round < fairRounds && !broken_; ++round) {
      for (std::uint32_t action = 0; action < system_.actions.size(); ++action) {
        if (system_.actions[action].fair) take(action);
      }
    }
    return !broken_;
  }

 private:
  /// False if the step cannot happen.
  bool take(std::uint32_t action) {
    const ir::Goal& goal = system_.goals[0];
    ir::Evaluation before(system_.expressions, now_);
    std::optional<ir::Valuation> next = before.after(system_.actions[action]);
    if (!next) return false;
    now_ = std::move(*next);
    broken_ = broken_ || (goal.kind == ir::Goal::Kind::step
                              ? before(goal.onAction[action])
                              : ir::Evaluation(system_.expressions, now_)(goal.condition)) != 0;
    return true;
  }

  ir::System system_;
  const std::vector<std::uint32_t>& steps_;
  std::vector<ir::Valuation> states_;
  ir::Valuation now_;
  bool broken_ = false;
};

}  // namespace

std::optional<Race> raceIn(const Trace& trace, const ir::Limits& limits) {
  // The formula of a user's rule may lack the changes that another order makes.
  if (trace.property->recurs != nullptr || trace.rule) return {};
  const auto step = [&](std::size_t i) -> const model::Step& {
    return trace.model->steps()[trace.path.actions[i]];
  };
  std::vector<Race> races;
  const std::size_t size = trace.path.actions.size();
  for (std::size_t apart = 1; apart < size; ++apart) {
    for (std::size_t second = size - 1; second >= apart; --second) {
      if (step(second - apart).actor != step(second).actor)
        races.push_back({second - apart, second});
    }
  }
  std::stable_partition(races.begin(), races.end(), [&](const Race& race) {
    return !step(race.first).fault && !step(race.second).fault;
  });
  Reordering reordering(trace);
  for (const Race& race : races) {
    if (limits.expired() != ir::Cutoff::none) break;
    if (reordering.isSafe(race)) return race;
  }
  return {};
}

}  // namespace podproof::check
