#include "engine/search/novelty.hpp"

#include <algorithm>
#include <bit>

namespace podproof::search {
namespace {

constexpr std::size_t factBits = 4;
constexpr Word factValues = Word{1} << factBits;

}  // namespace

bool Novelty::add(std::span<const Word> state) {
  if (first_.empty()) {
    first_.assign(state.begin(), state.end());
    numbers_.resize(state.size() * wordBits / factBits * factValues);
    return true;
  }
  findFacts(state);
  return std::ranges::any_of(sieves_,
                             [&](std::vector<Word>& sieve) { return addTo(sieve, state); });
}

void Novelty::findFacts(std::span<const Word> state) {
  facts_.clear();
  for (std::size_t i = 0; i < state.size(); ++i) {
    for (Word rest = state[i] ^ first_[i]; rest != 0;) {
      const std::size_t bit =
          static_cast<std::size_t>(std::countr_zero(rest)) / factBits * factBits;
      const Word value = (rest >> bit) % factValues;
      rest ^= value << bit;
      std::uint32_t& number = numbers_[(i * wordBits + bit) / factBits * factValues + value];
      if (number == 0) number = ++met_;
      facts_.push_back(number - 1);
    }
  }
}

bool Novelty::addTo(std::vector<Word>& sieve, std::span<const Word> state) const {
  sieve.resize(met_ * state.size() * 2);
  // For each word, the bits that have been seen as 1 and those seen as 0.
  using Both =
      Word __attribute__((vector_size(2 * sizeof(Word)), aligned(alignof(Word)), may_alias));
  Both news{};
  for (const std::size_t fact : facts_) {
    Both* seen = reinterpret_cast<Both*>(&sieve[fact * state.size() * 2]);
    for (const Word word : state) {
      const Both now{word, ~word};
      news |= now & ~*seen;
      *seen++ |= now;
    }
  }
  return (news[0] | news[1]) != 0;
}

}  // namespace podproof::search
