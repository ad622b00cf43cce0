#include "jobs/explain/tracker.hpp"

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

}  // namespace

std::shared_ptr<const Machine> Tracker::machineFor(Recipe recipe) {
  const std::lock_guard lock(building_);
  if (!model_) model_ = std::make_shared<const model::Model>(config_);
  std::shared_ptr<const Machine>& machine = machines_[recipe];
  if (!machine) machine = std::make_shared<const Machine>(model_, recipe);
  return machine;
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
  result->machine = machineFor(Recipe::hurried);
  result->reductions = result->machine->reductions();
  found = match(*result->machine, sightings, extraFaults, limits);
  try {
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
