#include "engine/search/state_store.hpp"

#include <algorithm>
#include <bit>
#include <utility>

#include "engine/search/parallel.hpp"
#include "engine/search/processor.hpp"

#ifdef __SSE2__
#include <emmintrin.h>
#endif

namespace podproof::search {
namespace {

using Entry = std::uint32_t;  // part of the hash, then id + 1; or 0 for an empty slot

constexpr unsigned bucketBits = 3;
constexpr std::size_t bucketSize = 1U << bucketBits;
constexpr unsigned leastTableBits = 12;
constexpr unsigned mostTableBits = 31;
/// A table below this size is cheap, so it grows fourfold and is rebuilt less often.
constexpr unsigned smallTableBits = 22;
/// Rows go through each stage of a look-up this many at a time, so that their cache misses overlap.
constexpr std::size_t chunkSize = 32;

std::size_t capacityOf(unsigned tableBits) { return (std::size_t{1} << tableBits) / 4 * 3; }

std::size_t reservationFor(std::size_t words, std::size_t memoryLimit) {
  const std::size_t bytes = words * sizeof(Word);
  return std::min(memoryLimit, capacityOf(mostTableBits) * bytes) + batchSize * bytes;
}

Word mixed(Word a, Word b) {
  const auto product = static_cast<unsigned __int128>(a) * b;
  return static_cast<Word>(product) ^ static_cast<Word>(product >> 64U);
}

/// A bit for each slot whose entry has `bits` under `mask`. Another thread may be filling a slot,
/// so this is only a hint.
[[gnu::no_sanitize_thread]] inline unsigned slotsWith(const Entry* bucket, Entry mask, Entry bits) {
  unsigned found = 0;
#ifdef __SSE2__
  for (unsigned half = 0; half < 2; ++half) {
    const __m128i entries = reinterpret_cast<const __m128i*>(bucket)[half];
    const __m128i same =
        _mm_cmpeq_epi32(_mm_and_si128(entries, _mm_set1_epi32(static_cast<int>(mask))),
                        _mm_set1_epi32(static_cast<int>(bits)));
    found |= static_cast<unsigned>(_mm_movemask_ps(_mm_castsi128_ps(same))) << 4 * half;
  }
#else
  for (unsigned slot = 0; slot < bucketSize; ++slot)
    found |= static_cast<unsigned>((bucket[slot] & mask) == bits) << slot;
#endif
  return found;
}

Entry read(Entry& slot) { return std::atomic_ref(slot).load(std::memory_order_acquire); }

}  // namespace

/// The store's fields as values, which stay in registers. `Words` is 0 for any width.
template <std::size_t Words>
class StateStore::Table {
 public:
  explicit Table(const StateStore& store)
      : words_(store.words_),
        states_(store.states_),
        entries_(static_cast<Entry*>(store.tableMemory_->data())),
        shift_(wordBits - store.tableBits_ + bucketBits),
        idMask_((Entry{1} << store.tableBits_) - 1) {}

  /// Calls `found(index, id)` for rows that a quick look finds, and `rest(index, hash)` for the
  /// others, in order. The quick look has no branch that depends on the data.
  template <class Found, class Rest>
  void lookUp(const Word* rows, std::size_t count, Found found, Rest rest) const {
    // A row is hashed two chunks before it is compared, and its bucket is read one chunk before.
    constexpr std::size_t ring = 4 * chunkSize;
    std::array<Word, ring> hashes;
    std::array<StateId, ring> guesses;
    const auto hashRow = [&](std::size_t i) {
      hashes[i % ring] = hashAndFetch(rows + i * words());
    };
    const auto guessRow = [&](std::size_t i) {
      const Word* place = stateOrFirst(guesses[i % ring] = guess(hashes[i % ring]));
      __builtin_prefetch(place);
      if (Words != 1) __builtin_prefetch(place + words() - 1);
    };
    for (std::size_t i = 0; i < std::min(count, 2 * chunkSize); ++i) hashRow(i);
    for (std::size_t i = 0; i < std::min(count, chunkSize); ++i) guessRow(i);

    for (std::size_t first = 0; first < count; first += chunkSize) {
      std::array<std::size_t, chunkSize> others;
      std::size_t otherCount = 0;
      for (std::size_t i = first; i < std::min(count, first + chunkSize); ++i) {
        if (i + 2 * chunkSize < count) hashRow(i + 2 * chunkSize);
        if (i + chunkSize < count) guessRow(i + chunkSize);
        const StateId id = guesses[i % ring];
        found(i, id);
        others[otherCount] = i;
        otherCount += static_cast<std::size_t>(id == noState) |
                      static_cast<std::size_t>(differs(stateOrFirst(id), rows + i * words()));
      }
      for (std::size_t i = 0; i < otherCount; ++i) rest(others[i], hashes[others[i] % ring]);
    }
  }

  /// The id of `row`. If it is missing, `fresh()` writes it and gives its id, or else `noState`.
  template <class Fresh>
  StateId findOrAdd(const Word* row, Word hash, Fresh fresh) const {
    for (std::size_t first = home(hash);; first = (first + bucketSize) & idMask_) {
      // Slots fill in order, so these lie before the first empty one, if they were read after it.
      unsigned slots = slotsWith(entries_ + first, ~Entry{0}, 0);
      std::atomic_signal_fence(std::memory_order_seq_cst);
      slots |= slotsWith(entries_ + first, ~idMask_, tagOf(hash));
      for (; slots != 0; slots &= slots - 1) {
        Entry& slot = entries_[first + static_cast<unsigned>(std::countr_zero(slots))];
        Entry entry = read(slot);
        if (entry == 0) {
          const StateId id = fresh();
          if (id == noState ||
              std::atomic_ref(slot).compare_exchange_strong(entry, tagOf(hash) | (id + 1)))
            return id;
        }
        if (!differs(state(idOf(entry)), row)) return idOf(entry);
      }
    }
  }

  /// Enters states that are stored already, and all distinct.
  void enter(const Block& block) const {
    std::array<Word, batchSize> hashes;
    for (std::size_t i = 0; i < block.count + chunkSize; ++i) {
      if (i < block.count) hashes[i] = hashAndFetch(state(block.first) + i * words());
      if (i < chunkSize) continue;
      const auto id = static_cast<StateId>(block.first + i - chunkSize);
      findOrAdd(state(id), hashes[i - chunkSize], [id] { return id; });
    }
  }

  std::size_t words() const { return Words != 0 ? Words : words_; }
  Word* state(StateId id) const { return states_ + std::size_t{id} * words(); }

 private:
  const Word* stateOrFirst(StateId id) const { return state(id + (id == noState ? 1 : 0)); }
  std::size_t home(Word hash) const { return hash >> shift_ << bucketBits; }
  Entry tagOf(Word hash) const { return static_cast<Entry>(hash) & ~idMask_; }
  StateId idOf(Entry entry) const { return (entry & idMask_) - 1; }

  Word hashAndFetch(const Word* row) const {
    Word hash = 0x243F6A8885A308D3ULL;
    const std::size_t width = words();
#pragma GCC unroll 4
    for (std::size_t word = 0; word < width; word += 2) {
      hash =
          mixed(hash ^ row[word], 0x9E3779B97F4A7C15ULL ^ (word + 1 < width ? row[word + 1] : 0));
    }
    if (Words != 1) hash = mixed(hash, 0xD6E8FEB86659FD93ULL);
    __builtin_prefetch(entries_ + home(hash));
    return hash;
  }

  /// The first state in the bucket with this part of the hash, or else `noState`.
  StateId guess(Word hash) const {
    Entry* bucket = entries_ + home(hash);
    const unsigned slots = slotsWith(bucket, ~idMask_, tagOf(hash));
    const Entry entry = read(bucket[std::countr_zero(slots | 1U << (bucketSize - 1))]);
    return idOf(entry & -static_cast<Entry>(slots != 0));
  }

  bool differs(const Word* stored, const Word* row) const {
    Word difference = 0;
    const std::size_t width = words();
#pragma GCC unroll 8
    for (std::size_t word = 0; word < width; ++word) difference |= stored[word] ^ row[word];
    return difference != 0;
  }

  std::size_t words_;
  Word* states_;
  Entry* entries_;
  std::size_t shift_;
  Entry idMask_;
};

template <class Use>
void StateStore::withTable(Use use) const {
  switch (words_) {
    case 1: return atFullSpeed([&] { use(Table<1>(*this)); });
    case 2: return atFullSpeed([&] { use(Table<2>(*this)); });
    case 3: return atFullSpeed([&] { use(Table<3>(*this)); });
    default: return atFullSpeed([&] { use(Table<0>(*this)); });
  }
}

StateStore::StateStore(std::size_t words, std::size_t memoryLimit, std::size_t mostWords)
    : words_(words),
      memoryLimit_(memoryLimit),
      stateMemory_(reservationFor(std::max(words, mostWords), memoryLimit)),
      states_(static_cast<Word*>(stateMemory_.data())),
      countMemory_(capacityOf(mostTableBits) / batchSize * sizeof(std::uint16_t)),
      counts_(static_cast<std::uint16_t*>(countMemory_.data())) {
  rebuildTable(leastTableBits, 1);
}

void StateStore::Inserter::insert(const Word* rows, std::size_t count, StateId* ids) {
  std::size_t added = 0;
  Block block = blocks_.empty() ? Block{0, batchSize} : blocks_.back();
  const auto save = [&] {
    if (blocks_.empty()) return;
    blocks_.back() = block;
    store_.counts_[block.first / batchSize] = static_cast<std::uint16_t>(block.count);
  };
  store_.withTable([&](const auto table) {
    const auto note = [ids](std::size_t index, StateId id) {
      if (ids != nullptr) ids[index] = id;
    };
    table.lookUp(rows, count, note, [&](std::size_t index, Word hash) {
      const Word* row = rows + index * table.words();
      StateId offered = noState;
      const StateId id = table.findOrAdd(row, hash, [&] {
        if (block.count == batchSize) {
          save();
          block = blocks_.emplace_back(
              Block{static_cast<StateId>(store_.nextBlock_.fetch_add(batchSize))});
        }
        // The state is written first, so that whoever sees the entry can compare with it.
        offered = block.first + block.count;
        Word* place = table.state(offered);
        const std::size_t width = table.words();
#pragma GCC unroll 8
        for (std::size_t word = 0; word < width; ++word) place[word] = row[word];
        return offered;
      });
      block.count += id == offered ? 1 : 0;
      added += id == offered ? 1 : 0;
      note(index, id);
    });
  });
  save();
  store_.size_ += added;
}

std::vector<Block> StateStore::Inserter::takeBlocks() {
  if (!blocks_.empty() && blocks_.back().count == 0) blocks_.pop_back();
  return std::exchange(blocks_, {});
}

void StateStore::find(const Word* rows, std::size_t count, StateId* ids) const {
  withTable([&](const auto table) {
    table.lookUp(
        rows, count, [&](std::size_t index, StateId id) { ids[index] = id; },
        [&](std::size_t index, Word hash) {
          ids[index] = table.findOrAdd(rows + index * table.words(), hash, [] { return noState; });
        });
  });
}

std::size_t StateStore::bytesWith(unsigned tableBits) const {
  return idLimit() * words_ * sizeof(Word) + (sizeof(Entry) << tableBits);
}

bool StateStore::fits(std::size_t more, unsigned tableBits) const {
  return idLimit() + more <= capacityOf(tableBits) &&
         bytesWith(tableBits) + more * words_ * sizeof(Word) <= memoryLimit_;
}

bool StateStore::hasRoomFor(std::size_t more) const { return fits(more, tableBits_); }

bool StateStore::makeRoomFor(std::size_t more, unsigned threads) {
  if (hasRoomFor(more)) return true;
  for (unsigned bits = tableBits_ + 1; bits <= mostTableBits; ++bits) {
    if (!fits(more, bits)) continue;
    const bool ahead = bits < smallTableBits && bits % 2 == 1 &&
                       (sizeof(Entry) << bits) * 16 < memoryLimit_ && fits(more, bits + 1);
    rebuildTable(ahead ? bits + 1 : bits, threads);
    return true;
  }
  return false;
}

bool StateStore::rewrite(std::size_t words,
                         const std::function<void(const Word* from, Word* to)>& change,
                         unsigned threads) {
  if (bytes() + idLimit() * (words - words_) * sizeof(Word) > memoryLimit_) return false;
  std::vector<Word> old(batchSize * words_);
  for (std::size_t block = idLimit() / batchSize; block-- > 0;) {
    const std::size_t first = block * batchSize;
    std::copy_n(states_ + first * words_, counts_[block] * words_, old.begin());
    for (std::size_t i = 0; i < counts_[block]; ++i)
      change(&old[i * words_], states_ + (first + i) * words);
  }
  words_ = words;
  rebuildTable(tableBits_, threads);
  return true;
}

// The old table goes first, so the two never take memory together.
void StateStore::rebuildTable(unsigned tableBits, unsigned threads) {
  tableMemory_.reset();
  tableMemory_ = std::make_unique<MappedMemory>(sizeof(Entry) << tableBits);
  tableBits_ = tableBits;
  withTable([&](const auto table) {
    inParallel(
        threads, 0, idLimit() / batchSize, [](unsigned) { return true; },
        [&](unsigned, std::size_t block) {
          table.enter({static_cast<StateId>(block * batchSize), counts_[block]});
        });
  });
}

}  // namespace podproof::search
