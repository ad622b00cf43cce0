#include "jobs/explain/tracker.hpp"

#include <algorithm>

#include "jobs/explain/laziness.hpp"

namespace podproof::explain {
namespace {

using check::Recipe;

/// Equal for sightings that the matcher cannot tell apart.
std::string keyOf(const Sighting& sighting) {
  std::string key{static_cast<char>(sighting.afterGap),
                  static_cast<char>(sighting.foreignDisruption),
                  static_cast<char>(sighting.flaw.has_value())};
  for (const ir::NodeId value : ir::flatten(sighting.api)) key += static_cast<char>(value);
  for (const Identity& container : sighting.containers) {
    key += {static_cast<char>(container.hasID), static_cast<char>(container.changed),
            static_cast<char>(container.showsStarted), static_cast<char>(container.shift)};
    key += std::to_string(container.offset) + ",";
  }
  return key;
}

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
};

/// Ruling out a run can take far longer than finding one, so searches that can miss one go first.
constexpr std::array<Attempt, 7> attempts{{{Recipe::hurried, {.patience = 30'000}},
                                           {Recipe::hurried, {.patience = 30'000, .breadth = 1}},
                                           {Recipe::hurried, {.patience = 120'000, .breadth = 4}},
                                           {Recipe::exact, {.patience = 120'000, .breadth = 1}},
                                           {Recipe::exact, {.patience = 500'000, .breadth = 4}},
                                           {Recipe::hurried, {.patience = 500'000, .breadth = 16}},
                                           {Recipe::hurried, {}}}};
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
  const auto search = [&](Recipe recipe, const search::Effort& effort,
                          Timing timing = Timing::any) {
    const std::shared_ptr<const Machine> machine = machineFor(recipe);
    result.reductions.insert(machine->reductions().begin(), machine->reductions().end());
    Match found = match(*machine, sightings, extraFaults, limits, effort, timing);
    found.states = best.states += found.states;
    const bool isSettled = found.isFinal || found.cutoff != ir::Cutoff::none || !found.cutShort;
    if (!best.isFinal) best.cutoff = found.cutoff;
    if (found.reached >= best.reached) {
      best = std::move(found);
      result.machine = machine;
    }
    return isSettled;
  };
  bool isSettled =
      isWide() && search(Recipe::hasty, {.patience = 10'000, .breadth = 1}, Timing::lazy);
  for (const auto& [recipe, effort] : attempts) isSettled = isSettled || search(recipe, effort);
  for (search::Effort effort : secondLooks) {
    effort.mostCost = faultsIn(*result.machine, best) - 1;
    if (best.isFinal && best.cutShort && effort.mostCost >= statedFaults(sightings))
      search(Recipe::hurried, effort);
  }
}

/// The hurried search loses runs, so where it ends one with more runs than the model has to end
/// too.
void Tracker::confirm(Result& result, const std::vector<Sighting>& sightings, int extraFaults,
                      const ir::Limits& limits) {
  const auto search = [&](const Machine& machine, const std::vector<Sighting>& wanted) {
    result.reductions.insert(machine.reductions().begin(), machine.reductions().end());
    Match found = match(machine, wanted, extraFaults, limits);
    found.states = result.match.states += found.states;
    result.match.cutoff = found.cutoff;
    return found;
  };
  const Match loose = search(*machineFor(Recipe::adding), sightings);
  if (loose.cutoff != ir::Cutoff::none || loose.reached <= result.match.reached) return;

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
  for (const Sighting& sighting : sightings) ends.push_back((key += keyOf(sighting)).size());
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
