#include "jobs/explain/matcher.hpp"

#include <algorithm>
#include <set>
#include <utility>

#include "jobs/explain/lateness.hpp"
#include "jobs/explain/laziness.hpp"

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

  Match run(int extraFaults, const search::Effort& effort, Timing timing, std::size_t goal,
            const ir::Limits& limits) {
    goal = std::min(goal, last_);
    if (timing == Timing::lazy) laziness_.emplace(machine_, std::span(sightings_).first(goal + 1));
    if (timing == Timing::late) lateness_.emplace(machine_, std::span(sightings_).first(goal + 1));
    for (std::size_t at = 0; at <= last_ && effort.breadth > 0; ++at)
      waypoints_.push_back(machine_.waypointsOf(sightings_[at]));
    Match match{search::searchGuided({machine_.initial(), machine_.ordinary(), machine_.faults(),
                                      goal, faultWindow, extraFaults, effort},
                                     *this, limits)};
    match.isFinal = match.reached == last_;
    match.cutShort = match.cutShort || timing == Timing::lazy;
    for (const auto& [rows, step] : alternatives_)
      match.alternatives.push_back(describe(rows.data(), &rows[words_], step));
    std::ranges::stable_sort(match.alternatives, {},
                             [](const Alternative& a) { return a.differences.size(); });
    return match;
  }

 private:
  void beginBatch() override {
    if (lateness_) lateness_->beginBatch();
  }

  Way judge(const search::Attempt& attempt) override {
    const auto& [parent, row, step, at, guessing] = attempt;
    if (laziness_ && laziness_->refuses(attempt)) return Way::astray;
    if (lateness_ && lateness_->refuses(attempt)) return Way::astray;
    const Sighting& next = sightings_[at + 1];
    const bool shows = looksDifferent(parent, row);
    if (shows && patterns_[at + 1].matches(row) && idsAgree(parent, row, next))
      return Way::advances;
    const Pattern& kubelets = kubeletsParts_[at + 1];
    // No deletion is undone.
    if (!shows || (next.afterGap && machine_.lifeIn(row) <= next.api.life.value() &&
                   (guessing || (laziness_ && laziness_->expects(attempt)) ||
                    kubelets.matches(row) || sameKubeletsPart(kubelets, parent, row))))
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

  int evidentCostAt(std::size_t at) const override {
    return failedStartsBetween(sightings_[at], sightings_[at + 1]);
  }

  std::int64_t distance(const Word* state, std::size_t at) const override {
    const auto& [runtime, seen, cache] = waypoints_[at + 1];
    const std::int64_t inRuntime = runtime.distanceOf(state);
    const std::int64_t inCache = cache.distanceOf(state);
    const std::int64_t inView = seen.distanceOf(state);
    // The sum orders the states, and the parts keep unlike ones apart.
    return (inRuntime + inView + inCache) << 32U | inRuntime << 16U | inCache;
  }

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
  std::vector<std::array<Pattern, 3>> waypoints_;
  std::optional<Laziness> laziness_;
  std::optional<Lateness> lateness_;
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

}  // namespace

int failedStartsBetween(const Sighting& before, const Sighting& after) {
  using model::Exit;
  const auto showsOne = [](const model::ContainerStatus& entry) {
    return (entry.exit == Exit::startError || entry.last == Exit::startError ||
            (entry.state == model::Shown::blocked && entry.last == Exit::none))
        .value();
  };
  int starts = 0;
  for (std::size_t i = 0; i < after.containers.size(); ++i) {
    if (showsOne(after.api.status.containers[i]) && !showsOne(before.api.status.containers[i]))
      ++starts;
  }
  return starts;
}

Match match(const Machine& machine, const std::vector<Sighting>& sightings, int extraFaults,
            const ir::Limits& limits, const search::Effort& effort, Timing timing,
            std::size_t goal) {
  return Matcher(machine, sightings).run(extraFaults, effort, timing, goal, limits);
}

}  // namespace podproof::explain
