// Tells the states that bring something new from those that only recombine what earlier ones had.
// Going on from the first kind alone is width-based search (Lipovetzky and Geffner, 2012).
#pragma once

#include <span>
#include <vector>

#include "engine/search/lanes.hpp"

namespace podproof::search {

/// Of a group of packed states. A fact is the value of four adjacent bits where it is not the first
/// state's. A state's news is one of its facts together with the value of any bit.
class Novelty {
 public:
  /// About `breadth` states may bring the same news.
  explicit Novelty(std::size_t breadth) : sieves_(breadth) {}

  /// Whether the state is novel. If so, its news is noted.
  bool add(std::span<const Word> state);

 private:
  void findFacts(std::span<const Word> state);
  bool addTo(std::vector<Word>& sieve, std::span<const Word> state) const;

  std::vector<Word> first_;
  /// Facts are numbered from 1 as they are met.
  std::vector<std::uint32_t> numbers_;
  std::uint32_t met_ = 0;
  /// For each fact and word, the bits that were 1 with it, and those that were 0.
  std::vector<std::vector<Word>> sieves_;
  /// Those of the state at hand.
  std::vector<std::uint32_t> facts_;
};

}  // namespace podproof::search
