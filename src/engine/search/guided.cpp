#include "engine/search/guided.hpp"

#include <algorithm>
#include <deque>
#include <map>
#include <utility>

#include "engine/search/novelty.hpp"
#include "engine/search/state_store.hpp"

namespace podproof::search {
namespace {

/// A stored row is a state, and then the mark that it has reached. A level is the states of one
/// cost.
class GuidedSearch {
 public:
  GuidedSearch(const Course& course, Guide& guide, const ir::Limits& limits)
      : course_(course),
        guide_(guide),
        limits_(limits),
        words_(course.initial.size()),
        store_(words_ + 1, limits.bytes()),
        inserter_(store_),
        free_(course.free.kernel),
        costly_(course.costly.kernel),
        ofLevel_(course.lastMark + 1) {}

  Guided run() {
    rows_ = course_.initial;
    rows_.push_back(0);
    origins_.push_back({});
    commit();
    std::ptrdiff_t lastUseful = 0;
    std::size_t before = 0;
    for (std::ptrdiff_t level = 0;; ++level) {
      exhaustLevel();
      if (furthest_ > before) lastUseful = level;
      before = furthest_;
      if (isOver() || level == course_.effort.mostCost ||
          level - lastUseful >= std::ptrdiff_t{course_.spare} + guide_.evidentCostAt(furthest_))
        break;
      beginNextLevel();
    }
    return result();
  }

 private:
  struct Origin {
    StateId parent = noState;
    std::uint32_t step = 0;
  };

  /// A mark, and how near the next one is.
  using Place = std::pair<std::size_t, std::int64_t>;

  bool isNarrow() const { return course_.effort.breadth > 0; }
  bool isOver() const { return furthest_ == course_.lastMark || cutoff_ != ir::Cutoff::none; }
  std::size_t markOf(StateId id) const { return store_[id][words_]; }
  bool isInWindow(std::size_t mark) const { return furthest_ - mark < course_.window; }

  void exhaustLevel() {
    progressAt_ = store_.size();
    while (!open_.empty() && !isOver()) {
      if (store_.size() - progressAt_ > course_.effort.patience) {
        cutShort_ = true;
        return open_.clear();
      }
      const std::size_t mark = open_.rbegin()->first.first;
      const std::vector<StateId> ids = takeBatchAt(mark);
      if (isInWindow(mark)) expand(ids, mark, course_.free, false);
    }
  }

  std::vector<StateId> takeBatchAt(std::size_t mark) {
    std::vector<StateId> ids;
    while (ids.size() < batchSize && !open_.empty() && open_.rbegin()->first.first == mark) {
      const auto nearest = std::prev(open_.end());
      std::deque<StateId>& queue = nearest->second;
      const auto end = queue.begin() +
                       static_cast<std::ptrdiff_t>(std::min(queue.size(), batchSize - ids.size()));
      ids.insert(ids.end(), queue.begin(), end);
      queue.erase(queue.begin(), end);
      if (queue.empty()) open_.erase(nearest);
    }
    return ids;
  }

  /// Pays for one step from each state of the level that has ended.
  void beginNextLevel() {
    novelty_.clear();
    const std::size_t first = furthest_ + 1 - std::min(furthest_ + 1, course_.window);
    const std::vector<std::vector<StateId>> level =
        std::exchange(ofLevel_, std::vector<std::vector<StateId>>(ofLevel_.size()));
    for (std::size_t mark = furthest_ + 1; mark-- > first;) {
      // A state has many costly steps, and only a narrow search weeds out their ends.
      const std::size_t sources =
          std::min(level[mark].size(), isNarrow() ? SIZE_MAX : course_.effort.patience / 16);
      cutShort_ = cutShort_ || sources < level[mark].size();
      for (std::size_t from = 0; from < sources && !isOver(); from += batchSize) {
        const auto ids = std::span(level[mark]).subspan(from, std::min(batchSize, sources - from));
        expand(ids, mark, course_.costly, true);
        if (guide_.takesGuessesAt(mark)) expand(ids, mark, course_.free, true);
      }
    }
  }

  void expand(std::span<const StateId> ids, std::size_t mark, const Moves& moves, bool paid) {
    parents_.resize(ids.size() * words_);
    for (std::size_t lane = 0; lane < ids.size(); ++lane)
      std::copy_n(store_[ids[lane]], words_, &parents_[lane * words_]);
    Batch& batch = &moves == &course_.costly ? costly_ : free_;
    batch.load(parents_.data(), ids.size());
    batch.expand();
    guide_.beginBatch();

    for (std::size_t i = 0; i < batch.rows(); ++i) {
      const Attempt attempt{&parents_[batch.laneOf(i) * words_], batch.row(i),
                            moves.steps[batch.ruleOf(i)], mark, paid};
      const Guide::Way way = guide_.judge(attempt);
      if (way == Guide::Way::astray) continue;
      const std::size_t next = mark + (way == Guide::Way::advances ? 1 : 0);
      rows_.insert(rows_.end(), attempt.to, attempt.to + words_);
      guide_.normalise(attempt.from, &rows_[rows_.size() - words_], next, way);
      rows_.push_back(next);
      origins_.push_back({ids[batch.laneOf(i)], attempt.step});
    }
    commit();
  }

  /// Nothing if the search does not go on from the state.
  std::optional<Place> placeOf(StateId id) {
    const std::size_t mark = markOf(id);
    if (!isNarrow() || mark == course_.lastMark) return Place{mark, 0};
    const Place place{mark, -guide_.distance(store_[id], mark)};
    Novelty& group = novelty_.try_emplace(place, course_.effort.breadth).first->second;
    if (group.add({store_[id], words_})) return place;
    cutShort_ = true;
    return {};
  }

  /// Stores the rows that were added, and queues the new ones.
  void commit() {
    std::vector<StateId> ids(origins_.size());
    cutoff_ = store_.makeRoomFor(ids.size() + batchSize) ? limits_.expired() : ir::Cutoff::memory;
    if (cutoff_ != ir::Cutoff::memory && !ids.empty())
      inserter_.insert(rows_.data(), ids.size(), ids.data());
    for (std::size_t i = 0; i < ids.size() && cutoff_ != ir::Cutoff::memory; ++i) {
      // One inserter hands out ids in order.
      if (ids[i] != originOf_.size()) continue;
      originOf_.push_back(origins_[i]);
      const std::size_t mark = markOf(ids[i]);
      if (const std::optional<Place> place = placeOf(ids[i])) {
        open_[*place].push_back(ids[i]);
        ofLevel_[mark].push_back(ids[i]);
      }
      if (mark > furthest_) {
        furthest_ = mark;
        best_ = ids[i];
        progressAt_ = store_.size();
        guide_.reached(mark);
        std::erase_if(novelty_, [&](const auto& group) { return !isInWindow(group.first.first); });
      }
    }
    rows_.clear();
    origins_.clear();
  }

  Guided result() const {
    Guided found{.reached = furthest_,
                 .states = store_.size(),
                 .cutoff = furthest_ == course_.lastMark ? ir::Cutoff::none : cutoff_,
                 .cutShort = cutShort_};
    for (StateId id = best_; id != 0; id = originOf_[id].parent) {
      found.steps.push_back(originOf_[id].step);
      found.standing.push_back(static_cast<std::uint32_t>(markOf(originOf_[id].parent)));
    }
    std::ranges::reverse(found.steps);
    std::ranges::reverse(found.standing);
    return found;
  }

  const Course& course_;
  Guide& guide_;
  const ir::Limits& limits_;
  std::size_t words_;
  StateStore store_;
  StateStore::Inserter inserter_;
  Batch free_;
  Batch costly_;
  /// The furthest mark that has been reached, and the first state there.
  std::size_t furthest_ = 0;
  StateId best_ = 0;
  ir::Cutoff cutoff_ = ir::Cutoff::none;
  /// The number of states when the level began, or last got further.
  std::size_t progressAt_ = 0;
  bool cutShort_ = false;

  std::vector<Origin> originOf_;
  /// The states to expand; and by mark, all states of their level.
  std::map<Place, std::deque<StateId>> open_;
  std::vector<std::vector<StateId>> ofLevel_;
  std::map<Place, Novelty> novelty_;

  // Scratch space.
  std::vector<Word> parents_;
  std::vector<Word> rows_;
  std::vector<Origin> origins_;
};

}  // namespace

Guided searchGuided(const Course& course, Guide& guide, const ir::Limits& limits) {
  return GuidedSearch(course, guide, limits).run();
}

}  // namespace podproof::search
