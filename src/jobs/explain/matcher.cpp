#include "jobs/explain/matcher.hpp"

#include <algorithm>
#include <deque>
#include <set>
#include <utility>

#include "engine/search/state_store.hpp"

namespace podproof::explain {
namespace {

using search::StateId;

constexpr std::size_t mostAlternatives = 500;
/// How many states a hasty search spends on a level that gets no further.
constexpr std::size_t hastyPatience = 1'000'000;
/// From how many of a sighting's states it then takes a fault. All would use up the patience of the
/// next level within a step or two.
constexpr std::size_t hastySources = hastyPatience / 100;

/// A stored row is a state of the model, and then the number of the sighting that it has reached.
class Matcher {
 public:
  Matcher(const Machine& machine, const std::vector<Sighting>& sightings, const ir::Limits& limits)
      : machine_(machine),
        sightings_(sightings),
        limits_(limits),
        words_(machine.words()),
        store_(words_ + 1, limits.memory),
        inserter_(store_),
        ordinary_(machine.ordinary().kernel),
        faulty_(machine.faults().kernel) {
    for (const Sighting& sighting : sightings) {
      patterns_.push_back(machine.patternOf(sighting));
      // No search is needed to rule out the rest.
      if (sighting.flaw || patterns_.back().impossible) break;
      last_ = patterns_.size() - 1;
    }
    ofLevel_.resize(last_ + 1);
    for (std::size_t at = 0; at <= last_ && machine.uses(reduce::Reduction::alwaysResend); ++at)
      snapshots_.push_back(machine.snapshotOf(sightings[at]));
  }

  bool cutShort() const { return cutShort_; }

  /// With `hastyUpTo`, levels are given up, and then no more faults than that are tried.
  Match run(int extraFaults, std::optional<std::ptrdiff_t> hastyUpTo = {}) {
    if (hastyUpTo) patience_ = hastyPatience;
    std::ptrdiff_t level = 0;
    rows_ = machine_.initial();
    rows_.push_back(0);
    origins_.push_back({});
    commit();
    for (int spare = extraFaults;; --spare) {
      const std::size_t before = furthest_;
      exhaustLevel();
      if (furthest_ > before) spare = extraFaults;
      if (isOver() || spare == 0 || (cutShort_ && level >= hastyUpTo)) break;
      ++level;
      addFaults();
    }
    return result();
  }

 private:
  struct Origin {
    StateId parent = search::noState;
    std::uint32_t step = 0;
  };

  bool isOver() const { return furthest_ == last_ || cutoff_ != ir::Cutoff::none; }
  std::size_t sightingOf(StateId id) const { return store_[id][words_]; }

  void exhaustLevel() {
    progressAt_ = store_.size();
    while (!open_.empty() && !isOver()) {
      if (store_.size() - progressAt_ > patience_) {
        cutShort_ = true;
        return open_.clear();
      }
      const auto deepest = std::prev(open_.end());
      const std::size_t at = deepest->first;
      std::deque<StateId>& queue = deepest->second;
      const auto end =
          queue.begin() + static_cast<std::ptrdiff_t>(std::min(queue.size(), search::batchSize));
      const std::vector<StateId> ids(queue.begin(), end);
      queue.erase(queue.begin(), end);
      if (queue.empty()) open_.erase(deepest);
      if (at + faultWindow > furthest_) expand(ids, at, false, false);
    }
  }

  /// Takes one fault from each state of the level that has ended.
  void addFaults() {
    const std::size_t first = furthest_ + 1 - std::min(furthest_ + 1, faultWindow);
    const std::vector<std::vector<StateId>> level =
        std::exchange(ofLevel_, std::vector<std::vector<StateId>>(last_ + 1));
    for (std::size_t at = furthest_ + 1; at-- > first;) {
      const std::size_t sources = std::min(level[at].size(), cutShort_ ? hastySources : SIZE_MAX);
      for (std::size_t from = 0; from < sources && !isOver(); from += search::batchSize) {
        const auto ids =
            std::span(level[at]).subspan(from, std::min(search::batchSize, sources - from));
        expand(ids, at, true, true);
        // Guessing what a gap hid costs as much as guessing a fault.
        if (sightings_[at + 1].afterGap) expand(ids, at, false, true);
      }
    }
  }

  void expand(std::span<const StateId> ids, std::size_t at, bool faults, bool guessing) {
    parents_.resize(ids.size() * words_);
    for (std::size_t lane = 0; lane < ids.size(); ++lane)
      std::copy_n(store_[ids[lane]], words_, &parents_[lane * words_]);
    search::Batch& batch = faults ? faulty_ : ordinary_;
    batch.load(parents_.data(), ids.size());
    batch.expand();

    const std::vector<std::uint32_t>& steps =
        (faults ? machine_.faults() : machine_.ordinary()).steps;
    const bool gap = sightings_[at + 1].afterGap;
    const Pattern kubelets = gap ? machine_.kubeletsPart(patterns_[at + 1]) : Pattern();
    for (std::size_t i = 0; i < batch.rows(); ++i) {
      const Word* row = batch.row(i);
      const Word* parent = &parents_[batch.laneOf(i) * words_];
      const Origin origin{ids[batch.laneOf(i)], steps[batch.ruleOf(i)]};
      const bool shows = looksDifferent(parent, row);
      if (shows && patterns_[at + 1].matches(row) && idsAgree(parent, row, sightings_[at + 1])) {
        add(row, at + 1, origin);
      } else if (!shows || (gap && (guessing || kubelets.matches(row) ||
                                    sameKubeletsPart(kubelets, parent, row)))) {
        add(row, at, origin);
      } else if (at == furthest_) {
        noteAlternative(parent, row, origin.step);
      }
    }
    commit();
  }

  bool looksDifferent(const Word* before, const Word* after) const {
    Word difference = 0;
    for (std::size_t i = 0; i < words_; ++i)
      difference |= (before[i] ^ after[i]) & machine_.visible()[i];
    for (std::size_t i = 0; i < sightings_[0].containers.size() && difference == 0; ++i) {
      const std::size_t instance = machine_.counters(i).instance;
      difference =
          static_cast<Word>(machine_.read(before, instance) != machine_.read(after, instance));
    }
    return difference != 0;
  }

  bool sameKubeletsPart(const Pattern& part, const Word* before, const Word* after) const {
    Word difference = 0;
    for (std::size_t i = 0; i < words_; ++i) difference |= (before[i] ^ after[i]) & part.mask[i];
    return difference == 0;
  }

  bool idAgrees(const Word* before, const Word* after, const Sighting& sighting,
                std::size_t i) const {
    const std::size_t instance = machine_.counters(i).instance;
    const int id = machine_.read(after, instance);
    return (id != 0) == sighting.containers[i].hasID &&
           (sighting.afterGap ||
            (id != machine_.read(before, instance)) == sighting.containers[i].changed);
  }

  bool idsAgree(const Word* before, const Word* after, const Sighting& sighting) const {
    for (std::size_t i = 0; i < sighting.containers.size(); ++i) {
      if (!idAgrees(before, after, sighting, i)) return false;
    }
    return true;
  }

  /// The highest restart count in the sightings from `at` to `ahead` later, on the scale of `at`.
  int highestCount(std::size_t at, std::size_t ahead, std::size_t i) const {
    int highest = 0;
    int shifted = -sightings_[at].containers[i].shift;
    for (std::size_t k = at; k <= std::min(at + ahead, last_); ++k) {
      highest =
          std::max(highest, sightings_[k].api.status.containers[i].restarts.value() + shifted);
      shifted += sightings_[k].containers[i].shift;
    }
    return highest;
  }

  /// A restart that no sighting comes to show explains nothing, and there is no end to them.
  bool runsTooFarAhead(const Word* row, std::size_t at) {
    if (ceilingsAt_ != at) {
      ceilingsAt_ = at;
      ceilings_.clear();
      for (std::size_t i = 0; i < sightings_[at].containers.size(); ++i)
        ceilings_.push_back({highestCount(at, 1, i), highestCount(at, restartWindow, i)});
    }
    for (std::size_t i = 0; i < ceilings_.size(); ++i) {
      const auto [next, soon] = ceilings_[i];
      const int cached = machine_.read(row, machine_.counters(i).cached);
      if (cached > soon || (loses_ && cached > next && !machine_.isSending(row))) return true;
      if (machine_.read(row, machine_.counters(i).recorded) > soon + 1) return true;
    }
    return false;
  }

  /// Where the writer can send at any time, a run is one still without a send that the stream does
  /// not come to show. Only the writer changes the containers' entries.
  bool sendsInVain(const Word* row, std::size_t at, std::uint32_t step) const {
    if (snapshots_.empty() || !machine_.takesSnapshot(step)) return false;
    for (std::size_t next = at; next <= last_; ++next) {
      if (snapshots_[next].matches(row) || (next > at && sightings_[next].afterGap)) return false;
      if (snapshots_[next].value != snapshots_[at].value) break;
    }
    return true;
  }

  void add(const Word* row, std::size_t at, Origin origin) {
    const bool advances = at != sightingOf(origin.parent);
    if (!advances && (runsTooFarAhead(row, at) || sendsInVain(row, at, origin.step))) return;
    rows_.insert(rows_.end(), row, row + words_);
    for (std::size_t i = 0; advances && i < sightings_[at].containers.size(); ++i) {
      const int shift = sightings_[at].containers[i].shift;
      if (shift != 0) machine_.shiftCounts(&rows_[rows_.size() - words_], i, shift);
    }
    machine_.renameIds(store_[origin.parent], &rows_[rows_.size() - words_]);
    rows_.push_back(at);
    origins_.push_back(origin);
  }

  /// Stores the rows that were added, and queues the new ones.
  void commit() {
    std::vector<StateId> ids(origins_.size());
    cutoff_ =
        store_.makeRoomFor(ids.size() + search::batchSize) ? limits_.expired() : ir::Cutoff::memory;
    if (cutoff_ != ir::Cutoff::memory && !ids.empty())
      inserter_.insert(rows_.data(), ids.size(), ids.data());
    for (std::size_t i = 0; i < ids.size() && cutoff_ != ir::Cutoff::memory; ++i) {
      // One inserter hands out ids in order.
      if (ids[i] != originOf_.size()) continue;
      originOf_.push_back(origins_[i]);
      const std::size_t at = sightingOf(ids[i]);
      open_[at].push_back(ids[i]);
      ofLevel_[at].push_back(ids[i]);
      if (at > furthest_) {
        furthest_ = at;
        best_ = ids[i];
        progressAt_ = store_.size();
        alternatives_.clear();
        offered_.clear();
      }
    }
    rows_.clear();
    origins_.clear();
  }

  void noteAlternative(const Word* parent, const Word* row, std::uint32_t step) {
    if (alternatives_.size() == mostAlternatives) return;
    view_.assign(row, row + words_);
    for (std::size_t i = 0; i < words_; ++i) view_[i] &= machine_.visible()[i];
    if (offered_.contains(view_)) return;
    offered_.insert(view_);
    std::vector<Word> both(parent, parent + words_);
    both.insert(both.end(), row, row + words_);
    alternatives_.emplace_back(std::move(both), step);
  }

  Alternative describe(const Word* parent, const Word* row, std::uint32_t step) const {
    const Sighting& wanted = sightings_[furthest_ + 1];
    Alternative alternative{machine_.apiOf(row), step};
    alternative.differences = machine_.differences(wanted, alternative.api);
    for (std::size_t i = 0; i < wanted.containers.size(); ++i) {
      if (idAgrees(parent, row, wanted, i)) continue;
      const auto text = [](bool has, bool changed) {
        return !has ? "none" : changed ? "a new one" : "the same";
      };
      const int id = machine_.read(row, machine_.counters(i).instance);
      alternative.differences.push_back(
          {machine_.model()->config().pod.containers[i].name + ".containerID",
           text(wanted.containers[i].hasID, wanted.containers[i].changed),
           text(id != 0, id != machine_.read(parent, machine_.counters(i).instance))});
    }
    return alternative;
  }

  Match result() const {
    Match match{furthest_,
                {},
                {},
                {},
                store_.size(),
                furthest_ == last_ ? ir::Cutoff::none : cutoff_,
                furthest_ == last_};
    for (StateId id = best_; id != 0; id = originOf_[id].parent) {
      match.steps.push_back(originOf_[id].step);
      match.standing.push_back(static_cast<std::uint32_t>(sightingOf(originOf_[id].parent)));
    }
    std::ranges::reverse(match.steps);
    std::ranges::reverse(match.standing);
    for (const auto& [rows, step] : alternatives_)
      match.alternatives.push_back(describe(rows.data(), &rows[words_], step));
    std::ranges::stable_sort(match.alternatives, {},
                             [](const Alternative& a) { return a.differences.size(); });
    return match;
  }

  const Machine& machine_;
  const std::vector<Sighting>& sightings_;
  const ir::Limits& limits_;
  std::size_t words_;
  search::StateStore store_;
  search::StateStore::Inserter inserter_;
  search::Batch ordinary_;
  search::Batch faulty_;
  bool loses_ = machine_.uses(reduce::Reduction::mergedSteps);
  std::vector<Pattern> patterns_;
  std::vector<Pattern> snapshots_;
  /// The last sighting that can be reached at all, the furthest that has been, and the first state
  /// there.
  std::size_t last_ = 0;
  std::size_t furthest_ = 0;
  StateId best_ = 0;
  ir::Cutoff cutoff_ = ir::Cutoff::none;
  /// A level is given up after this many states since the last progress.
  std::size_t patience_ = SIZE_MAX;
  std::size_t progressAt_ = 0;
  bool cutShort_ = false;

  std::vector<Origin> originOf_;
  /// By sighting: the states to expand, and all states with as many faults as those.
  std::map<std::size_t, std::deque<StateId>> open_;
  std::vector<std::vector<StateId>> ofLevel_;
  /// A state and its successor, one after the other, and the step between them.
  std::vector<std::pair<std::vector<Word>, std::uint32_t>> alternatives_;
  std::set<std::vector<Word>> offered_;

  // Scratch space.
  std::vector<Word> parents_;
  std::vector<Word> rows_;
  std::vector<Origin> origins_;
  std::vector<Word> view_;
  std::size_t ceilingsAt_ = SIZE_MAX;
  std::vector<std::pair<int, int>> ceilings_;
};

/// No run with fewer faults shows these: a deletion takes one, and so does a kill.
std::ptrdiff_t statedFaults(const std::vector<Sighting>& sightings) {
  const auto deleted = [](const Sighting& seen) { return seen.api.deleted().value(); };
  const auto killed = [](const Sighting& seen) {
    return seen.api.status.reason.in(model::Reason::Evicted, model::Reason::Preempting).value();
  };
  return (std::ranges::any_of(sightings, deleted) ? 1 : 0) +
         (std::ranges::any_of(sightings, killed) ? 1 : 0);
}

/// How many containers show that a start failed.
std::ptrdiff_t statedFailedStarts(const std::vector<Sighting>& sightings) {
  std::ptrdiff_t containers = 0;
  for (std::size_t i = 0; i < sightings[0].containers.size(); ++i) {
    const auto failed = [i](const Sighting& seen) {
      const model::ContainerStatus& status = seen.api.status.containers[i];
      return (status.exit == model::Exit::startError || status.last == model::Exit::startError)
          .value();
    };
    containers += std::ranges::any_of(sightings, failed) ? 1 : 0;
  }
  return containers;
}

}  // namespace

Match match(const Machine& machine, const std::vector<Sighting>& sightings, int extraFaults,
            const ir::Limits& limits) {
  // Ruling out a run with fewer faults can take far longer than finding one. It is needless if the
  // stream itself states every fault of the run that is found.
  const std::ptrdiff_t stated = statedFaults(sightings);
  const std::ptrdiff_t failedStarts = statedFailedStarts(sightings);
  if (stated + failedStarts > 0 && !machine.uses(reduce::Reduction::alwaysResend)) {
    Matcher hasty(machine, sightings, limits);
    Match found = hasty.run(extraFaults, stated + failedStarts);
    std::ptrdiff_t starts = 0;
    std::ptrdiff_t others = 0;
    for (const std::uint32_t step : found.steps) {
      if (const std::optional<model::Fault> fault = machine.model()->steps()[step].fault)
        ++(fault == model::Fault::failedStart ? starts : others);
    }
    const bool allStated = others == stated && starts <= failedStarts;
    if (!hasty.cutShort() || (found.reached + 1 == sightings.size() && allStated)) return found;
  }
  return Matcher(machine, sightings, limits).run(extraFaults);
}

}  // namespace podproof::explain
