#pragma once

#include "engine/search/codebook.hpp"
#include "engine/search/state_store.hpp"

namespace podproof::search {

/// An exact set of packed states, which are kept as their keys.
class CodedStore {
 public:
  /// It starts with one state, whose id is 0.
  CodedStore(std::span<const Word> first, std::size_t memoryLimit);

  void read(const Block& block, Word* rows) const {
    codebook_.decode(keys_[block.first], block.count, rows);
  }
  std::vector<Word> operator[](StateId id) const;
  /// Writes the id of each row, or `noState`.
  void find(const Word* rows, std::size_t count, StateId* ids) const;
  /// By content, so whatever order the threads came in.
  bool precedes(StateId a, StateId b) const { return (*this)[a] < (*this)[b]; }

  /// States are added by encoding them with the one and inserting them into the other.
  Codebook& codebook() { return codebook_; }
  StateStore& keys() { return keys_; }
  bool hasRoomFor(std::size_t more) const { return keys_.hasRoomFor(more) && !codebook_.isFull(); }
  /// False at the memory limit. No other thread may use the store meanwhile.
  bool makeRoomFor(std::size_t more, unsigned threads);

  std::size_t words() const { return codebook_.words(); }
  std::size_t size() const { return keys_.size(); }
  std::size_t idLimit() const { return keys_.idLimit(); }
  std::size_t bytes() const { return keys_.bytes(); }

 private:
  Codebook codebook_;
  StateStore keys_;
};

}  // namespace podproof::search
