#include "jobs/explain/needed_steps.hpp"

#include <algorithm>

#include "engine/ir/evaluate.hpp"

namespace podproof::explain {
namespace {

constexpr std::size_t mostStepsPruned = 1000;

class Pruning {
 public:
  Pruning(const model::Model& model, std::vector<std::uint32_t>& steps)
      : system_(model.system()), steps_(steps), states_(ir::run(system_, steps)) {
    const model::Api& api = model.before().api;
    std::vector<ir::NodeId> terms = ir::flatten(api.status);
    std::ranges::copy(ir::flatten(api.spec), std::back_inserter(terms));
    terms.insert(terms.end(), {api.life.id(), api.placement.id()});
    for (const ir::NodeId term : terms) shown_.push_back(system_.expressions[term].a);
  }

  bool isWhole() const { return states_.size() == steps_.size() + 1; }

  void dropIfNeedless(std::size_t step) {
    if (!looksTheSame(states_[step], states_[step + 1])) return;
    // What takes the place of the states after it, until the two runs meet again.
    std::vector<ir::Valuation> other{states_[step]};
    for (std::size_t next = step + 1; next < steps_.size() && other.back() != states_[next];
         ++next) {
      std::optional<ir::Valuation> after =
          ir::Evaluation(system_.expressions, other.back()).after(system_.actions[steps_[next]]);
      if (!after || !looksTheSame(*after, states_[next + 1])) return;
      other.push_back(std::move(*after));
    }
    const auto at = static_cast<std::ptrdiff_t>(step);
    steps_.erase(steps_.begin() + at);
    std::ranges::move(other, states_.erase(states_.begin() + at));
  }

 private:
  bool looksTheSame(const ir::Valuation& a, const ir::Valuation& b) const {
    return std::ranges::all_of(shown_, [&](std::size_t i) { return a[i] == b[i]; });
  }

  const ir::System& system_;
  std::vector<std::uint32_t>& steps_;
  std::vector<ir::Valuation> states_;
  std::vector<std::size_t> shown_;
};

}  // namespace

std::vector<std::uint32_t> neededSteps(const model::Model& model,
                                       std::vector<std::uint32_t> steps) {
  if (steps.size() > mostStepsPruned) return steps;
  Pruning pruning(model, steps);
  if (!pruning.isWhole()) return steps;
  // From the end, since dropping a step can make those that led to it needless.
  for (std::size_t step = steps.size(); step-- > 0;) {
    if (!model.steps()[steps[step]].fault) pruning.dropIfNeedless(step);
  }
  return steps;
}

}  // namespace podproof::explain
