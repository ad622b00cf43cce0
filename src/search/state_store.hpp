#pragma once

#include <atomic>
#include <memory>
#include <vector>

#include "search/kernel.hpp"
#include "search/mapped_memory.hpp"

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
/// States lie in blocks, each filled by one thread. An open-addressed table holds 32 bits of each
/// state's hash beside its id. The top bits of that hash pick the slot, so the table grows in one
/// sequential pass, without reading a state.
class StateStore {
 public:
  StateStore(std::size_t words, std::size_t memoryLimit);

  /// One thread's way in.
  class Inserter {
   public:
    explicit Inserter(StateStore& store) : store_(store) {}
    /// Adds those of `count` consecutive rows that are new. `ids`, if given, receives the id of
    /// each.
    void insert(const Word* rows, std::size_t count, StateId* ids = nullptr);
    /// The blocks filled since the last call.
    std::vector<Block> takeBlocks();

   private:
    StateStore& store_;
    std::vector<Block> blocks_;
    std::vector<std::uint32_t> hashes_;
  };

  /// Writes the id of each row, or `noState`.
  void find(const Word* rows, std::size_t count, StateId* ids) const;

  bool hasRoomFor(std::size_t more) const;
  /// Grows the table. False at the memory limit. No other thread may use the store meanwhile.
  bool makeRoomFor(std::size_t more);

  const Word* operator[](StateId id) const { return states_ + std::size_t{id} * words_; }
  bool precedes(StateId a, StateId b) const;
  std::size_t words() const { return words_; }
  std::size_t size() const { return size_; }
  /// All ids are below this. A block that is not full leaves some unused.
  std::size_t idLimit() const { return nextBlock_; }
  std::size_t bytes() const;

 private:
  std::size_t slots() const { return std::size_t{1} << tableBits_; }
  std::size_t home(std::uint32_t hash) const { return hash >> (32 - tableBits_); }
  void hashAll(const Word* rows, std::size_t count, std::vector<std::uint32_t>& hashes) const;
  void prefetch(const std::vector<std::uint32_t>& hashes, std::size_t index) const;
  bool holds(std::uint64_t entry, std::uint32_t hash, const Word* row) const;
  void growTable();

  std::size_t words_;
  std::size_t memoryLimit_;
  MappedMemory stateMemory_;
  Word* states_;
  unsigned tableBits_ = 12;
  std::unique_ptr<MappedMemory> tableMemory_;
  std::uint64_t* table_;  // hash << 32 | id + 1, or 0 for an empty slot
  alignas(64) std::atomic<std::size_t> nextBlock_ = 0;
  std::atomic<std::size_t> size_ = 0;
};

}  // namespace podproof::search
