#pragma once

#include <atomic>
#include <vector>

#include "engine/search/lanes.hpp"

namespace podproof::search {

/// Shortens packed states to keys, and back. One word of a state takes few values however many
/// states there are, so a key has only a number for each. A word that takes too many stays whole.
///
/// Threads can share it.
class Codebook {
 public:
  explicit Codebook(std::size_t words);

  std::size_t words() const { return columns_.size(); }
  std::size_t keyWords() const { return keyWords_; }

  void decode(const Word* keys, std::size_t count, Word* rows) const;
  /// Puts `valueAt(i)` for one word into each of `count` keys. False if there is no number left for
  /// one, and then `isFull`.
  template <class ValueAt>
  bool encode(std::size_t word, std::size_t count, ValueAt valueAt, Word* keys);
  /// False if the row has a word that was never encoded.
  bool lookUp(const Word* row, Word* key) const;

  bool isFull() const;
  /// With room again. Its keys are no shorter, and need `translate` unless `hasKeysOf` this one.
  Codebook widened() const;
  bool hasKeysOf(const Codebook& other) const;
  void translate(const Codebook& narrower, const Word* from, Word* to) const;

 private:
  /// 0 stands for no value.
  using Code = std::uint16_t;

  static std::size_t homeOf(Word value, unsigned shift) {
    return (value * 0x9E3779B97F4A7C15ULL) >> shift;
  }

  struct Field {
    std::size_t keyWord = 0;
    unsigned shift = 0;
    unsigned width = 0;

    bool isWhole() const { return width == wordBits; }
    Word mask() const { return ~Word{0} >> (wordBits - width); }
    Word read(const Word* key) const { return (key[keyWord] >> shift) & mask(); }
    bool operator==(const Field&) const = default;
  };

  struct Column {
    Field field;
    /// By code. Its size is the room.
    std::vector<Word> values;
    /// Codes by their value's hash. Atomic, as is `used`.
    mutable std::vector<Code> table;
    mutable std::size_t used = 1;
    unsigned hashShift = 0;

    bool isFull() const;
    /// Calls `fresh` for the code of a value that has none.
    template <class Fresh>
    Code codeOf(Word value, Fresh fresh) const;
    [[gnu::noinline]] Code add(Word value);
    void resize(std::size_t room);
  };

  /// Gives each column at least its width, and shares out the bits that are left.
  void arrange(const std::vector<unsigned>& widths);

  std::vector<Column> columns_;
  std::size_t keyWords_ = 1;
};

template <class ValueAt>
bool Codebook::encode(std::size_t word, std::size_t count, ValueAt valueAt, Word* keys) {
  Column& column = columns_[word];
  // As locals they stay in registers.
  const std::size_t keyWords = keyWords_;
  const Field field = column.field;
  const unsigned hashShift = column.hashShift;
  Code* table = column.table.data();
  const Word* values = column.values.data();
  const Word others = ~(field.mask() << field.shift);
  Word* part = keys + field.keyWord;
  if (field.isWhole()) {
    for (std::size_t i = 0; i < count; ++i) part[i * keyWords] = valueAt(i);
    return true;
  }
  for (std::size_t i = 0; i < count; ++i, part += keyWords) {
    const Word value = valueAt(i);
    Word code = std::atomic_ref(table[homeOf(value, hashShift)]).load(std::memory_order_acquire);
    if (code == 0 || values[code] != value) [[unlikely]] {
      code = column.add(value);
      if (code == 0) return false;
    }
    *part = (*part & others) | code << field.shift;
  }
  return true;
}

}  // namespace podproof::search
