#include "jobs/explain/tracker.hpp"

#include <algorithm>

#include "jobs/explain/laziness.hpp"

namespace podproof::explain {
namespace {

using check::Recipe;

/// No run with fewer faults shows these: a kill takes one, as do a reboot and each failed start.
std::ptrdiff_t statedFaults(const std::vector<Sighting>& sightings) {
  const auto killed = [](const Sighting& seen) {
    return seen.api.status.reason.in(model::Reason::Evicted, model::Reason::Preempting).value();
  };
  std::ptrdiff_t faults = std::ranges::any_of(sightings, killed) ? 1 : 0;
  faults += std::ranges::any_of(sightings, showsReboot) ? 1 : 0;
  Sighting first(sightings[0].containers.size());
  int starts = 0;
  for (const Sighting& seen : sightings)
    starts = std::max(starts, failedStartsBetween(first, seen));
  return faults + starts;
}

std::ptrdiff_t faultsIn(const Machine& machine, const Match& found) {
  return std::ranges::count_if(found.steps, [&](std::uint32_t step) {
    return std::ranges::binary_search(machine.faults().steps, step);
  });
}

struct Attempt {
  Recipe recipe;
  search::Effort effort;
  /// Otherwise the pod's width decides.
  std::optional<Timing> timing;
};

/// Ruling out a run can take far longer than finding one, so searches that can miss one go first.
std::vector<Attempt> attemptsFor(bool isWide, const std::vector<Sighting>& sightings) {
  std::vector<Attempt> attempts;
  if (isWide) attempts.push_back({Recipe::hasty, {.patience = 10'000, .breadth = 1}, Timing::lazy});
  attempts.push_back({Recipe::hurried, {.patience = 30'000}});
  if (std::ranges::any_of(sightings, &Sighting::afterGap)) {
    attempts.push_back({Recipe::hurried, {.patience = 10'000, .breadth = 1}, Timing::lazy});
    attempts.push_back({Recipe::hurried, {.patience = 60'000}, Timing::lazy});
  }
  attempts.insert(attempts.end(), {{Recipe::hurried, {.patience = 30'000, .breadth = 1}},
                                   {Recipe::hurried, {.patience = 120'000, .breadth = 4}},
                                   {Recipe::exact, {.patience = 120'000, .breadth = 1}},
                                   {Recipe::exact, {.patience = 500'000, .breadth = 4}},
                                   {Recipe::hurried, {.patience = 500'000, .breadth = 16}},
                                   {Recipe::hurried, {}}});
  return attempts;
}

/// How hard a run with fewer faults is looked for, after such a search has found one.
constexpr std::array<search::Effort, 2> secondLooks{
    {{.patience = 120'000, .breadth = 4}, {.patience = 500'000}}};

}  // namespace

std::shared_ptr<const Machine> Tracker::machineFor(Recipe recipe) {
  const std::lock_guard lock(building_);
  if (!model_) model_ = std::make_shared<const model::Model>(config_);
  std::shared_ptr<const Machine>& machine = machines_[recipe];
  if (!machine) machine = std::make_shared<const Machine>(model_, recipe);
  return machine;
}

void Tracker::find(Result& result, const std::vector<Sighting>& sightings, int extraFaults,
                   const ir::Limits& limits) {
  Match& best = result.match;
  const auto search = [&](Recipe recipe, const search::Effort& effort, Timing timing) {
    const std::shared_ptr<const Machine> machine = machineFor(recipe);
    result.reductions.insert(machine->reductions().begin(), machine->reductions().end());
    Match found = match(*machine, sightings, extraFaults, limits, effort, timing);
    found.states = best.states += found.states;
    const bool isSettled = found.isFinal || found.cutoff != ir::Cutoff::none || !found.cutShort;
    if (!best.isFinal) best.cutoff = found.cutoff;
    // The look past the bound is narrow, and its run can have needless faults.
    const bool isPastBound = isWide() && timing == Timing::any;
    if (found.reached >= best.reached + (isPastBound ? 1 : 0)) {
      best = std::move(found);
      result.machine = machine;
    }
    return isSettled;
  };
  for (const auto& [recipe, effort, timing] : attemptsFor(isWide(), sightings)) {
    if (search(recipe, effort, timing.value_or(usualTiming()))) break;
  }
  if (isWide() && !best.isFinal && best.cutoff == ir::Cutoff::none)
    search(Recipe::hurried, {.patience = 30'000, .breadth = 1}, Timing::any);
  for (search::Effort effort : secondLooks) {
    effort.mostCost = faultsIn(*result.machine, best) - 1;
    if (best.isFinal && best.cutShort && effort.mostCost >= statedFaults(sightings))
      search(Recipe::hurried, effort, usualTiming());
  }
}

/// The hurried search loses runs, so where it ends one with more runs than the model has to end
/// too.
void Tracker::confirm(Result& result, const std::vector<Sighting>& sightings, int extraFaults,
                      const ir::Limits& limits) {
  const auto search = [&](const Machine& machine, const std::vector<Sighting>& wanted,
                          std::size_t goal = SIZE_MAX) {
    result.reductions.insert(machine.reductions().begin(), machine.reductions().end());
    Match found = match(machine, wanted, extraFaults, limits, {}, usualTiming(), goal);
    found.states = result.match.states += found.states;
    result.match.cutoff = found.cutoff;
    return found;
  };
  result.boundsContainers = isWide();
  const std::shared_ptr<const Machine> adding = machineFor(Recipe::adding);
  const auto endsThere = [&](const Match& found) {
    return found.cutoff != ir::Cutoff::none || found.reached <= result.match.reached;
  };
  // What later sightings show need not happen on the way to the next one.
  if (isWide() && endsThere(search(*adding, sightings, result.match.reached + 1))) return;
  const Match loose = search(*adding, sightings);
  if (endsThere(loose)) return;

  const std::shared_ptr<const Machine> exact = machineFor(Recipe::exact);
  Match found = search(
      *exact,
      {sightings.begin(), sightings.begin() + static_cast<std::ptrdiff_t>(loose.reached) + 1});
  if (found.reached <= result.match.reached) return;
  result.match = std::move(found);
  result.machine = exact;
}

std::shared_ptr<const Tracker::Result> Tracker::follow(const std::vector<Sighting>& sightings,
                                                       int extraFaults, const ir::Limits& limits) {
  // A rejection holds for every stream that starts the same way, so it is kept under that start.
  std::string key;
  std::vector<std::size_t> ends;
  ends.reserve(sightings.size());
  for (const Sighting& sighting : sightings) ends.push_back((key += sighting.key()).size());
  {
    const std::lock_guard lock(remembering_);
    const auto after = results_.upper_bound(key + "$");
    if (after != results_.begin() && (key + "$").starts_with(std::prev(after)->first))
      return std::prev(after)->second;
  }

  const auto result = std::make_shared<Result>();
  Match& found = result->match;
  result->machine = machineFor(isWide() ? Recipe::hasty : Recipe::hurried);
  try {
    find(*result, sightings, extraFaults, limits);
    if (!found.isFinal && found.cutoff == ir::Cutoff::none)
      confirm(*result, sightings, extraFaults, limits);
  } catch (const ir::CutOff& cut) {
    found.cutoff = cut.cause;
  }
  if (found.cutoff == ir::Cutoff::none) {
    const std::lock_guard lock(remembering_);
    results_.emplace(
        found.reached + 1 == ends.size() ? key + "$" : key.substr(0, ends[found.reached + 1]),
        result);
  }
  return result;
}

}  // namespace podproof::explain
