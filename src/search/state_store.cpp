#include "search/state_store.hpp"

#include <algorithm>
#include <utility>

namespace podproof::search {
namespace {

// How many rows ahead the table slot, and then the state that it names, is fetched.
constexpr std::size_t slotDistance = 24;
constexpr std::size_t stateDistance = 10;
constexpr std::size_t mostStates = std::size_t{1} << 31U;

std::uint32_t hashOf(std::uint64_t entry) { return static_cast<std::uint32_t>(entry >> 32U); }
StateId idOf(std::uint64_t entry) { return static_cast<StateId>(entry) - 1; }
std::uint64_t read(std::uint64_t& slot) {
  return std::atomic_ref(slot).load(std::memory_order_acquire);
}

}  // namespace

StateStore::StateStore(std::size_t words, std::size_t memoryLimit)
    : words_(words),
      memoryLimit_(memoryLimit),
      stateMemory_(std::min(memoryLimit, mostStates * words * sizeof(Word)) +
                   batchSize * words * sizeof(Word)),
      states_(static_cast<Word*>(stateMemory_.data())),
      tableMemory_(std::make_unique<MappedMemory>(slots() * sizeof(std::uint64_t))),
      table_(static_cast<std::uint64_t*>(tableMemory_->data())) {}

void StateStore::hashAll(const Word* rows, std::size_t count,
                         std::vector<std::uint32_t>& hashes) const {
  hashes.resize(count + slotDistance);
  const std::size_t words = words_;
  for (std::size_t i = 0; i < count; ++i) {
    std::uint64_t hash = 0x243F6A8885A308D3ULL;
    for (std::size_t word = 0; word < words; ++word) {
      const auto product = static_cast<unsigned __int128>(hash ^ *rows++) * 0x9E3779B97F4A7C15ULL;
      hash = static_cast<std::uint64_t>(product) ^ static_cast<std::uint64_t>(product >> 64U);
    }
    hashes[i] = hashOf(hash * 0xD6E8FEB86659FD93ULL);
    if (i < slotDistance) __builtin_prefetch(&table_[home(hashes[i])]);
  }
}

inline void StateStore::prefetch(const std::vector<std::uint32_t>& hashes,
                                 std::size_t index) const {
  __builtin_prefetch(&table_[home(hashes[index + slotDistance])]);
  const std::uint32_t hash = hashes[index + stateDistance];
  const std::uint64_t entry = read(table_[home(hash)]);
  __builtin_prefetch(states_ + (hashOf(entry) == hash ? std::size_t{idOf(entry)} * words_ : 0));
}

inline bool StateStore::holds(std::uint64_t entry, std::uint32_t hash, const Word* row) const {
  if (hashOf(entry) != hash) return false;
  const Word* stored = (*this)[idOf(entry)];
  Word difference = 0;
  for (std::size_t word = 0; word < words_; ++word) difference |= stored[word] ^ row[word];
  return difference == 0;
}

void StateStore::Inserter::insert(const Word* rows, std::size_t count, StateId* ids) {
  store_.hashAll(rows, count, hashes_);
  const std::size_t words = store_.words_;
  const std::size_t lastSlot = store_.slots() - 1;
  std::size_t added = 0;
  for (std::size_t i = 0; i < count; ++i, rows += words) {
    store_.prefetch(hashes_, i);
    const std::uint32_t hash = hashes_[i];
    for (std::size_t slot = store_.home(hash);; slot = (slot + 1) & lastSlot) {
      std::uint64_t entry = read(store_.table_[slot]);
      if (entry == 0) {
        if (blocks_.empty() || blocks_.back().count == batchSize) {
          blocks_.push_back({static_cast<StateId>(store_.nextBlock_.fetch_add(batchSize))});
        }
        // The state is written first, so that whoever sees the entry can compare with it.
        const StateId id = blocks_.back().first + blocks_.back().count;
        Word* place = store_.states_ + std::size_t{id} * words;
        for (std::size_t word = 0; word < words; ++word) place[word] = rows[word];
        const std::uint64_t mine = std::uint64_t{hash} << 32U | (id + 1);
        if (std::atomic_ref(store_.table_[slot]).compare_exchange_strong(entry, mine)) {
          ++blocks_.back().count;
          ++added;
          if (ids != nullptr) ids[i] = id;
          break;
        }
      }
      if (store_.holds(entry, hash, rows)) {
        if (ids != nullptr) ids[i] = idOf(entry);
        break;
      }
    }
  }
  store_.size_ += added;
}

std::vector<Block> StateStore::Inserter::takeBlocks() {
  if (!blocks_.empty() && blocks_.back().count == 0) blocks_.pop_back();
  return std::exchange(blocks_, {});
}

void StateStore::find(const Word* rows, std::size_t count, StateId* ids) const {
  thread_local std::vector<std::uint32_t> hashes;
  hashAll(rows, count, hashes);
  for (std::size_t i = 0; i < count; ++i, rows += words_) {
    prefetch(hashes, i);
    std::size_t slot = home(hashes[i]);
    while (table_[slot] != 0 && !holds(table_[slot], hashes[i], rows)) {
      slot = (slot + 1) & (slots() - 1);
    }
    ids[i] = idOf(table_[slot]);
  }
}

bool StateStore::precedes(StateId a, StateId b) const {
  return std::lexicographical_compare((*this)[a], (*this)[a] + words_, (*this)[b],
                                      (*this)[b] + words_);
}

std::size_t StateStore::bytes() const {
  return idLimit() * words_ * sizeof(Word) + slots() * sizeof(std::uint64_t);
}

bool StateStore::hasRoomFor(std::size_t more) const {
  return size() + more <= slots() / 8 * 5 && idLimit() + more < mostStates &&
         bytes() + more * words_ * sizeof(Word) <= memoryLimit_;
}

bool StateStore::makeRoomFor(std::size_t more) {
  while (size() + more > slots() / 8 * 5) {
    if (tableBits_ == 32 || bytes() + 2 * slots() * sizeof(std::uint64_t) > memoryLimit_)
      return false;
    growTable();
  }
  return hasRoomFor(more);
}

void StateStore::growTable() {
  auto memory = std::make_unique<MappedMemory>(2 * slots() * sizeof(std::uint64_t));
  const std::span<const std::uint64_t> old(table_, slots());
  ++tableBits_;
  table_ = static_cast<std::uint64_t*>(memory->data());
  for (const std::uint64_t entry : old) {
    if (entry == 0) continue;
    std::size_t slot = home(hashOf(entry));
    while (table_[slot] != 0) slot = (slot + 1) & (slots() - 1);
    table_[slot] = entry;
  }
  tableMemory_ = std::move(memory);
}

}  // namespace podproof::search
