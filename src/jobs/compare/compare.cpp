#include "jobs/compare/compare.hpp"

#include <algorithm>
#include <set>

#include "jobs/check/check.hpp"
#include "jobs/compare/causes.hpp"
#include "jobs/compare/watch.hpp"

namespace podproof::compare {
namespace {

using Machines = std::array<Machine, 2>;

/// The sequences of one pod that only one side shows, each in the first view that tells.
std::vector<Parting> differencesOf(const Sides& sides, const model::Config& config,
                                   const reduce::Reductions& without, const ir::Limits& limits,
                                   Effort& effort) {
  const ir::Keeping keeping(limits);
  std::array<model::Config, 2> configs{config, config};
  Machines whole;
  for (const std::size_t side : {0, 1}) {
    configs[side].cluster = sides[side];
    whole[side] = determinized(watch(model::Model(configs[side]), without, limits, effort), limits);
  }

  std::vector<Parting> found;
  std::vector<std::pair<Projection, Machines>> earlier;
  std::array<bool, 2> told{};
  for (const View& view : viewTable()) {
    const Projection project = view.projection(config);
    const Machines machines{determinized(relabelled(whole[0], project), limits),
                            determinized(relabelled(whole[1], project), limits)};
    for (const std::size_t side : {0, 1}) {
      // The whole view would only repeat the others, at length.
      if (&view == &viewTable().back() && told[side]) continue;
      for (Sequence& sequence : onlyIn(machines[side], machines[1 - side], limits)) {
        stopAtLimits(limits, 0);
        const auto tells = [&](const auto& coarser) {
          const Sequence image = projected(sequence, coarser.first);
          return shows(coarser.second[side], image) && !shows(coarser.second[1 - side], image);
        };
        if (std::ranges::any_of(earlier, tells)) continue;
        found.push_back(
            {{side, view.name, view.meaning, configs[side]}, &view, std::move(sequence)});
        told[side] = true;
      }
    }
    earlier.emplace_back(project, machines);
  }
  return found;
}

/// Those of the widest bounds that can be finished: wider bounds can let the other side catch up.
std::vector<Parting> widen(const Sides& sides, Subject& subject, const ir::Limits& limits,
                           Comparison& result) {
  std::vector<Parting> found;
  model::Config config = subject.config;
  subject.config.bounds = subject.ladder.at(subject.needed);
  for (std::size_t rung = 0; rung < subject.ladder.size(); ++rung) {
    config.bounds = subject.ladder[rung];
    Effort effort;
    try {
      found = differencesOf(sides, config, subject.without, limits, effort);
    } catch (const CutOff& cut) {
      result.cutoff = cut.cause;
      if (rung > 0) subject.unfinished = config.bounds;
      break;
    }
    subject.config = config;
    subject.states = effort.states;
    result.reductions.merge(effort.reductions);
    subject.finished = rung >= subject.needed;
  }
  return found;
}

/// The phases on both sides of the last change.
std::pair<model::Phase, model::Phase> phasesOf(const Parting& difference) {
  const auto at = [&](std::size_t back) {
    return apiOf(difference.config, difference.sequence.rbegin()[static_cast<int>(back)])
        .status.phase.value();
  };
  return {at(1), at(0)};
}

/// The shortest difference for each last change, whatever its pod.
std::vector<Parting> distinct(std::vector<Parting> all) {
  std::ranges::stable_sort(all, {}, [](const Parting& difference) {
    return std::tuple(difference.view, difference.side, difference.sequence.size());
  });
  std::set<std::tuple<const View*, std::size_t, std::string, std::string>> seen;
  std::vector<Parting> kept;
  for (Parting& difference : all) {
    const auto last = difference.sequence.rbegin();
    const auto key = [&](const Label& label) {
      return describe(difference.config, *difference.view, label);
    };
    if (seen.emplace(difference.view, difference.side, key(last[1]), key(last[0])).second)
      kept.push_back(std::move(difference));
  }
  return kept;
}

/// At most `most` of each view and side. A change of phase that none of them ends in comes first,
/// since that is what controllers act on; then the shortest.
std::vector<Parting> chosen(std::vector<Parting> all, std::size_t most) {
  std::vector<bool> taken(all.size());
  std::map<std::pair<const View*, std::size_t>, std::size_t> counts;
  std::set<std::tuple<std::size_t, model::Phase, model::Phase>> changes;
  for (const bool onlyNew : {true, false}) {
    for (std::size_t i = 0; i < all.size(); ++i) {
      std::size_t& count = counts[{all[i].view, all[i].side}];
      if (taken[i] || count == most) continue;
      const auto [from, to] = phasesOf(all[i]);
      if (onlyNew && (from == to || !changes.emplace(all[i].side, from, to).second)) continue;
      taken[i] = true;
      ++count;
    }
  }
  std::vector<Parting> kept;
  for (std::size_t i = 0; i < all.size(); ++i) {
    if (taken[i]) kept.push_back(std::move(all[i]));
  }
  return kept;
}

/// Whether `b` adds little to `a`: the same causes, and no other change of phase at its end.
bool areAlike(const Parting& a, const Parting& b) {
  const bool causes = a.side == b.side && a.faults == b.faults && a.switches == b.switches;
  const View* phases = &viewTable().front();
  if (!causes || b.view == phases) return false;
  const auto change = [](const Parting& difference) {
    const auto [from, to] = phasesOf(difference);
    return from == to ? std::nullopt : std::optional(std::pair(from, to));
  };
  return change(a) == change(b) || !change(b);
}

std::vector<std::string> wordsFor(const Parting& parting, const View& view,
                                  const Sequence& sequence) {
  std::vector<std::string> texts;
  texts.reserve(sequence.size());
  for (const Label& label : sequence) texts.push_back(describe(parting.config, view, label));
  return texts;
}

Difference inWords(const Parting& parting) {
  const View& phases = viewTable().front();
  Difference difference = static_cast<const Difference&>(parting);
  difference.statuses = wordsFor(parting, *parting.view, parting.sequence);
  difference.phases =
      wordsFor(parting, phases, projected(parting.sequence, phases.projection(parting.config)));
  return difference;
}

}  // namespace

Comparison compareSides(const Sides& sides, std::vector<Subject> subjects, std::size_t mostOfView,
                        const ir::Limits& limits) {
  Comparison result{sides, std::move(subjects)};
  for (const View& view : viewTable()) result.views.emplace_back(view.name);
  // A difference is worth little without its cause, so the causes get some of the time.
  const ir::Limits searching = check::shareOf(limits, 0.75);
  std::vector<Parting> all;
  std::size_t left = result.subjects.size();
  for (Subject& subject : result.subjects) {
    const double share = subject.ladder.size() > 1 ? 1.0 / static_cast<double>(left) : 1;
    std::ranges::move(widen(sides, subject, check::shareOf(searching, share), result),
                      std::back_inserter(all));
    --left;
  }
  all = distinct(std::move(all));
  result.unlisted = all.size();

  std::vector<Parting> kept;
  std::vector<std::vector<model::Switch>> hints;
  for (Parting& difference : chosen(std::move(all), mostOfView)) {
    try {
      const ir::Keeping keeping(limits);
      findCauses(difference, sides[1 - difference.side], hints, limits);
      std::erase(hints, difference.switches);
      hints.insert(hints.begin(), difference.switches);
      hints.resize(std::min<std::size_t>(hints.size(), 2));
    } catch (const CutOff& cut) {
      result.cutoff = cut.cause;
    }
    const auto covers = [&](const Parting& listed) { return areAlike(listed, difference); };
    if (std::ranges::none_of(kept, covers)) kept.push_back(std::move(difference));
  }
  for (const Parting& parting : kept) result.differences.push_back(inWords(parting));
  result.unlisted -= result.differences.size();
  return result;
}

}  // namespace podproof::compare
