#pragma once

#include <vector>

#include "engine/ir/system.hpp"
#include "engine/search/lanes.hpp"

namespace podproof::search {

/// Where each of some small values lies in a packed row of words. None crosses a word.
class Layout {
 public:
  struct Field {
    /// The number of its lowest bit in the row.
    std::uint32_t first = 0;
    std::uint32_t width = 0;
  };

  /// Value i is below `sizes[i]`.
  explicit Layout(const std::vector<unsigned>& sizes);
  explicit Layout(const ir::System& system);

  std::size_t words() const { return words_; }
  const Field& operator[](std::size_t index) const { return fields_[index]; }

  ir::Value read(const Word* row, std::size_t index) const {
    const auto [first, width] = fields_[index];
    return static_cast<ir::Value>((row[first / wordBits] >> first % wordBits) &
                                  ((1U << width) - 1));
  }
  void write(Word* row, std::size_t index, ir::Value value) const {
    const std::uint32_t first = fields_[index].first;
    row[first / wordBits] ^= static_cast<Word>(read(row, index) ^ value) << first % wordBits;
  }
  std::vector<Word> pack(const ir::Valuation& values) const;
  ir::Valuation unpack(const Word* row) const;

 private:
  std::vector<Field> fields_;
  std::size_t words_ = 1;
};

}  // namespace podproof::search
