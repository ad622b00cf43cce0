#pragma once

#include <atomic>
#include <functional>
#include <memory>
#include <vector>

#include "engine/search/kernel.hpp"
#include "engine/search/mapped_memory.hpp"

namespace podproof::search {

using StateId = std::uint32_t;
constexpr StateId noState = ~StateId{0};

/// States with consecutive ids, at most one batch.
struct Block {
  StateId first = 0;
  std::uint32_t count = 0;
};

/// An exact set of packed states that many threads can add to.
///
/// States lie in blocks, each filled by one thread. A table of buckets has four bytes for each: its
/// id, and in the bits that ids leave free, a part of its hash.
class StateStore {
 public:
  /// `rewrite` may lengthen the states up to `mostWords`.
  StateStore(std::size_t words, std::size_t memoryLimit, std::size_t mostWords = 0);

  /// One thread's way in.
  class alignas(64) Inserter {
   public:
    explicit Inserter(StateStore& store) : store_(store) {}
    /// Adds those of `count` consecutive rows that are new, in order. `ids`, if given, receives the
    /// id of each.
    void insert(const Word* rows, std::size_t count, StateId* ids = nullptr);
    /// The blocks filled since the last call.
    std::vector<Block> takeBlocks();

   private:
    StateStore& store_;
    std::vector<Block> blocks_;
  };

  /// Writes the id of each row, or `noState`.
  void find(const Word* rows, std::size_t count, StateId* ids) const;

  bool hasRoomFor(std::size_t more) const;
  /// Grows the table. False at the memory limit. No other thread may use the store meanwhile.
  bool makeRoomFor(std::size_t more, unsigned threads = 1);
  /// Likewise. Each state keeps its id and becomes another, no shorter; they must stay distinct.
  bool rewrite(std::size_t words, const std::function<void(const Word* from, Word* to)>& change,
               unsigned threads);

  const Word* operator[](StateId id) const { return states_ + std::size_t{id} * words_; }
  std::size_t words() const { return words_; }
  std::size_t size() const { return size_; }
  /// All ids are below this. A block that is not full leaves some unused.
  std::size_t idLimit() const { return nextBlock_; }
  std::size_t bytes() const { return bytesWith(tableBits_); }

 private:
  template <std::size_t Words>
  class Table;
  /// Calls `use` with a `Table` that is compiled for this many words.
  template <class Use>
  void withTable(Use use) const;

  std::size_t bytesWith(unsigned tableBits) const;
  bool fits(std::size_t more, unsigned tableBits) const;
  void rebuildTable(unsigned tableBits, unsigned threads);

  std::size_t words_;
  std::size_t memoryLimit_;
  MappedMemory stateMemory_;
  Word* states_;
  /// How many states each block has.
  MappedMemory countMemory_;
  std::uint16_t* counts_;
  unsigned tableBits_ = 0;
  std::unique_ptr<MappedMemory> tableMemory_;
  alignas(64) std::atomic<std::size_t> nextBlock_ = 0;
  std::atomic<std::size_t> size_ = 0;
};

}  // namespace podproof::search
