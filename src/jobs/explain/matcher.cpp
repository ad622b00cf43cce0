#include "jobs/explain/matcher.hpp"

#include <algorithm>
#include <set>
#include <utility>

namespace podproof::explain {
namespace {

constexpr std::size_t mostAlternatives = 500;

/// Guides the search along a stream: each sighting is a mark, and each fault a costly step.
class Matcher final : search::Guide {
 public:
  Matcher(const Machine& machine, const std::vector<Sighting>& sightings)
      : machine_(machine), sightings_(sightings), words_(machine.words()) {
    for (const Sighting& sighting : sightings) {
      patterns_.push_back(machine.patternOf(sighting));
      kubeletsParts_.push_back(sighting.afterGap ? machine.kubeletsPart(patterns_.back())
                                                 : Pattern());
      // No search is needed to rule out the rest.
      if (sighting.flaw || patterns_.back().impossible) break;
      last_ = patterns_.size() - 1;
    }
    for (std::size_t at = 0; at <= last_ && machine.uses(reduce::Reduction::alwaysResend); ++at)
      snapshots_.push_back(machine.snapshotOf(sightings[at]));
  }

  Match run(int extraFaults, const ir::Limits& limits,
            std::optional<std::ptrdiff_t> hastyUpTo = {}) {
    Match match{search::searchGuided({machine_.initial(), machine_.ordinary(), machine_.faults(),
                                      last_, faultWindow, extraFaults, hastyUpTo},
                                     *this, limits)};
    match.isFinal = match.reached == last_;
    for (const auto& [rows, step] : alternatives_)
      match.alternatives.push_back(describe(rows.data(), &rows[words_], step));
    std::ranges::stable_sort(match.alternatives, {},
                             [](const Alternative& a) { return a.differences.size(); });
    return match;
  }

 private:
  Way judge(const search::Attempt& attempt) override {
    const auto& [parent, row, step, at, guessing] = attempt;
    const Sighting& next = sightings_[at + 1];
    const bool shows = looksDifferent(parent, row);
    if (shows && patterns_[at + 1].matches(row) && idsAgree(parent, row, next))
      return Way::advances;
    const Pattern& kubelets = kubeletsParts_[at + 1];
    if (!shows || (next.afterGap &&
                   (guessing || kubelets.matches(row) || sameKubeletsPart(kubelets, parent, row))))
      return runsTooFarAhead(row, at) || sendsInVain(row, at, step) ? Way::astray : Way::stays;
    if (at == furthest_ && !isUnaskedRequest(step, at)) noteAlternative(parent, row, step);
    return Way::astray;
  }

  void normalise(const Word* parent, Word* row, std::size_t at, Way way) override {
    for (std::size_t i = 0; way == Way::advances && i < sightings_[at].containers.size(); ++i) {
      const int shift = sightings_[at].containers[i].shift;
      if (shift != 0) machine_.shiftCounts(row, i, shift);
    }
    machine_.renameIds(parent, row);
  }

  // Guessing what a gap hid costs as much as guessing a fault.
  bool takesGuessesAt(std::size_t at) const override { return sightings_[at + 1].afterGap; }

  void reached(std::size_t at) override {
    furthest_ = at;
    alternatives_.clear();
    offered_.clear();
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

  /// A client's request is no answer to what the kubelet could have shown.
  bool isUnaskedRequest(std::uint32_t step, std::size_t at) const {
    const std::string_view actor = machine_.model()->steps()[step].actor;
    return (actor == model::actor::client || actor == model::actor::apiServer) &&
           sightings_[at].api.life.value() == sightings_[at + 1].api.life.value();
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

  const Machine& machine_;
  const std::vector<Sighting>& sightings_;
  std::size_t words_;
  bool loses_ = machine_.uses(reduce::Reduction::mergedSteps);
  /// By sighting.
  std::vector<Pattern> patterns_;
  std::vector<Pattern> kubeletsParts_;
  std::vector<Pattern> snapshots_;
  /// The last sighting that can be reached at all, and the furthest that has been.
  std::size_t last_ = 0;
  std::size_t furthest_ = 0;
  /// A state and its successor, one after the other, and the step between them.
  std::vector<std::pair<std::vector<Word>, std::uint32_t>> alternatives_;
  std::set<std::vector<Word>> offered_;

  // Scratch space.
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
    Match found = Matcher(machine, sightings).run(extraFaults, limits, stated + failedStarts);
    std::ptrdiff_t starts = 0;
    std::ptrdiff_t others = 0;
    for (const std::uint32_t step : found.steps) {
      const std::optional<model::Fault> fault = machine.model()->steps()[step].fault;
      if (fault && fault != model::Fault::imageChange && fault != model::Fault::resize &&
          fault != model::Fault::oomKill)
        ++(fault == model::Fault::failedStart ? starts : others);
    }
    const bool allStated = others == stated && starts <= failedStarts;
    if (!found.cutShort || (found.reached + 1 == sightings.size() && allStated)) return found;
  }
  return Matcher(machine, sightings).run(extraFaults, limits);
}

}  // namespace podproof::explain
