#include "engine/search/codebook.hpp"

#include <algorithm>
#include <atomic>
#include <bit>
#include <utility>

namespace podproof::search {
namespace {

constexpr unsigned leastCodeBits = 8;
constexpr unsigned mostCodeBits = 16;
/// So that nearly every value lies where it is first looked for.
constexpr std::size_t slotsForACode = 8;

}  // namespace

bool Codebook::Column::isFull() const {
  return !field.isWhole() && std::atomic_ref(used).load(std::memory_order_relaxed) >= values.size();
}

template <class Fresh>
Codebook::Code Codebook::Column::codeOf(Word value, Fresh fresh) const {
  for (std::size_t slot = homeOf(value, hashShift);; slot = (slot + 1) & (table.size() - 1)) {
    const std::atomic_ref entry(table[slot]);
    Code code = entry.load(std::memory_order_acquire);
    if (code == 0) {
      const Code offered = fresh();
      if (offered == 0 || entry.compare_exchange_strong(code, offered)) return offered;
    }
    if (values[code] == value) return code;
  }
}

Codebook::Code Codebook::Column::add(Word value) {
  return codeOf(value, [&] {
    const std::size_t code = std::atomic_ref(used)++;
    if (code >= values.size()) return Code{0};
    values[code] = value;
    return static_cast<Code>(code);
  });
}

/// A thread that lost a race has left a code that no key has, so only the table's are entered.
void Codebook::Column::resize(std::size_t room) {
  used = std::clamp<std::size_t>(values.size(), 1, used);
  values.resize(room);
  const std::vector<Code> codes = std::exchange(table, std::vector<Code>(room * slotsForACode));
  hashShift = wordBits - static_cast<unsigned>(std::countr_zero(table.size()));
  for (const Code code : codes) {
    if (code != 0) codeOf(values[code], [code] { return code; });
  }
}

Codebook::Codebook(std::size_t words) : columns_(words) {
  for (Column& column : columns_) column.resize(std::size_t{1} << leastCodeBits);
  arrange(std::vector(words, leastCodeBits));
}

void Codebook::arrange(const std::vector<unsigned>& widths) {
  std::vector<unsigned> taken(keyWords_);
  for (std::size_t i = 0; i < widths.size(); ++i) {
    auto word =
        std::ranges::find_if(taken, [&](auto bits) { return bits + widths[i] <= wordBits; });
    if (word == taken.end()) word = taken.insert(word, 0);
    columns_[i].field = {static_cast<std::size_t>(word - taken.begin()), 0, widths[i]};
    *word += widths[i];
  }
  for (unsigned round = 0; round < mostCodeBits; ++round) {
    for (Column& column : columns_) {
      unsigned& bits = taken[column.field.keyWord];
      if (bits == wordBits || column.field.width >= mostCodeBits) continue;
      ++bits;
      ++column.field.width;
    }
  }
  for (Column& column : columns_)
    column.field.shift = taken[column.field.keyWord] -= column.field.width;
  keyWords_ = taken.size();
}

void Codebook::decode(const Word* keys, std::size_t count, Word* rows) const {
  const std::size_t keyWords = keyWords_;
  const std::size_t rowWords = words();
  for (std::size_t word = 0; word < rowWords; ++word) {
    const Field field = columns_[word].field;
    const Word* values = columns_[word].values.data();
    for (std::size_t i = 0; i < count; ++i) {
      const Word code = field.read(keys + i * keyWords);
      rows[i * rowWords + word] = field.isWhole() ? code : values[code];
    }
  }
}

bool Codebook::lookUp(const Word* row, Word* key) const {
  std::fill_n(key, keyWords_, 0);
  for (const Column& column : columns_) {
    const Word value = *row++;
    const Word code = column.field.isWhole() ? value : column.codeOf(value, [] { return Code{0}; });
    if (code == 0 && !column.field.isWhole()) return false;
    key[column.field.keyWord] |= code << column.field.shift;
  }
  return true;
}

bool Codebook::isFull() const { return std::ranges::any_of(columns_, &Column::isFull); }

Codebook Codebook::widened() const {
  Codebook wider = *this;
  std::vector<unsigned> widths;
  bool fits = true;
  for (Column& column : wider.columns_) {
    const std::size_t room = column.values.size() * (column.isFull() ? 2 : 1);
    const auto bits = static_cast<unsigned>(std::countr_zero(room));
    widths.push_back(column.field.isWhole() || bits > mostCodeBits ? wordBits : bits);
    fits = fits && widths.back() <= column.field.width;
    if (column.isFull() && bits <= mostCodeBits) column.resize(room);
  }
  if (!fits) wider.arrange(widths);
  return wider;
}

bool Codebook::hasKeysOf(const Codebook& other) const {
  return std::ranges::equal(columns_, other.columns_, {}, &Column::field, &Column::field);
}

void Codebook::translate(const Codebook& narrower, const Word* from, Word* to) const {
  std::fill_n(to, keyWords_, 0);
  for (std::size_t word = 0; word < words(); ++word) {
    const Column& before = narrower.columns_[word];
    const Field& field = columns_[word].field;
    const Word code = before.field.read(from);
    const bool becomesWhole = field.isWhole() && !before.field.isWhole();
    to[field.keyWord] |= (becomesWhole ? before.values[code] : code) << field.shift;
  }
}

}  // namespace podproof::search
