#include "engine/search/walks.hpp"

#include <algorithm>

namespace podproof::search {

Walks::Walks(const ir::System& system, const Kernel& kernel, std::size_t count, std::uint64_t seed)
    : count_(count),
      words_(Layout(system).words()),
      batch_(kernel),
      random_(seed),
      actions_(count) {
  const std::vector<Word> initial = Layout(system).pack(system.initial());
  for (std::size_t lane = 0; lane < count; ++lane)
    states_.insert(states_.end(), initial.begin(), initial.end());
  for (const ir::Action& action : system.actions) {
    for (std::size_t lane = 0; lane < count; ++lane) {
      // In three runs of four, most optional actions all but never happen.
      const bool shunned = !action.fair && random_() % 4 < lane % 4;
      weights_.push_back(shunned ? 1 : (action.fair ? 256U : 16U) << random_() % 7);
    }
  }
  batch_.load(states_.data(), count_);
}

bool Walks::advance() {
  batch_.expand();
  std::array<std::uint64_t, batchSize> totals{};
  std::array<std::size_t, batchSize> chosen{};
  for (std::size_t row = 0; row < batch_.rows(); ++row) {
    const std::size_t lane = batch_.laneOf(row);
    const std::uint64_t weight = weights_[batch_.ruleOf(row) * count_ + lane];
    totals[lane] += weight;
    if (((random_() >> 32U) * totals[lane]) >> 32U < weight) chosen[lane] = row;
  }
  for (std::size_t lane = 0; lane < count_; ++lane) {
    if (totals[lane] == 0) continue;
    std::copy_n(batch_.row(chosen[lane]), words_, &states_[lane * words_]);
    actions_[lane].push_back(batch_.ruleOf(chosen[lane]));
  }
  const bool moved = batch_.rows() > 0;
  batch_.load(states_.data(), count_);
  return moved;
}

}  // namespace podproof::search
