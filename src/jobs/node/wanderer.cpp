#include "jobs/node/wanderer.hpp"

#include <utility>

#include <algorithm>
#include <cmath>

#include "support/text.hpp"

namespace podproof::node {
namespace {

constexpr int walksForAPlan = 8;
constexpr int stepsOfAWalk = 60;
constexpr int stepsForAContainer = 30;

}  // namespace

Plan Wanderer::planFor(const Life& life, int& budget) {
  // A fault that ends a life early shows little, and would never have its turn by its news alone.
  const auto merit = [&](const Walk& each) {
    return std::tuple(each.faults > 0, each.faults > 0 ? -turns_[each.lastFault] : 0,
                      each.news.size());
  };
  Walk best = walk(life, budget);
  for (int i = 1; i < walksForAPlan; ++i) {
    Walk other = walk(life, budget);
    if (merit(other) > merit(best)) best = std::move(other);
  }
  shown_.merge(best.news);
  if (best.faults > 0) ++turns_[best.lastFault];
  budget -= best.faults;
  return std::move(best.plan);
}

/// Each walk has its own, so that it starves one actor or another, which is what races need.
std::vector<double> Wanderer::likings(const Life& life) {
  const std::vector<StepId> exits = life.scriptedExits();
  std::vector<double> likings;
  for (const model::Step& step : life.machine().model().steps()) {
    // What clients do, and how containers end by themselves, is for the user to say.
    const bool endsByItself = step.actor == model::actor::container && !step.fair &&
                              !step.name.starts_with("container.stop-cleanly");
    const bool allowed = step.fault ? faults_.contains(*step.fault) && life.canSuffer(*step.fault)
                         : endsByItself ? std::ranges::count(exits, likings.size()) > 0
                                        : step.actor != model::actor::client;
    const double usual = step.fault ? 0.1 : step.fair ? 1 : 0.3;
    likings.push_back(allowed ? usual * std::exp2(static_cast<double>(random_() % 6)) : 0);
  }
  return likings;
}

Wanderer::Walk Wanderer::walk(const Life& life, int budget) {
  Machine& machine = life.machine();
  const std::vector<double> liked = likings(life);
  const std::string pod = machine.config().pod.describe();
  const std::size_t length = stepsOfAWalk + stepsForAContainer * machine.config().all().size();
  ir::Valuation state = life.state();
  Walk walk;
  while (walk.plan.steps.size() < length) {
    std::vector<double> weights = liked;
    for (StepId step = 0; step < weights.size(); ++step) {
      if (machine.model().steps()[step].fault && walk.faults == budget) weights[step] = 0;
    }
    // Drawing until one can happen spares working out all the others.
    const ir::Valuation* next = nullptr;
    StepId step = 0;
    while (next == nullptr && std::ranges::any_of(weights, [](double each) { return each > 0; })) {
      step = std::discrete_distribution<StepId>(weights.begin(), weights.end())(random_);
      weights[step] = 0;
      next = machine.after(state, step);
    }
    if (next == nullptr) break;
    const std::string before = machine.shown(std::exchange(state, *next));
    if (const std::string after = machine.shown(state); after != before) {
      const std::size_t change = std::hash<std::string>()(join({pod, before, after}, ""));
      if (!shown_.contains(change)) walk.news.insert(change);
    }
    walk.plan.steps.push_back(step);
    if (const std::optional<model::Fault> fault = machine.model().steps()[step].fault) {
      ++walk.faults;
      walk.lastFault = *fault;
    }
  }
  return walk;
}

}  // namespace podproof::node
