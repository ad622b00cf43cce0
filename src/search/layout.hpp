#pragma once

#include <cstdint>
#include <vector>

#include "ir/system.hpp"

namespace podproof::search {

using Word = std::uint64_t;

/// Where each of some small values lies in a packed row of words. None crosses a byte.
class Layout {
 public:
  struct Field {
    std::uint32_t byte = 0;
    std::uint8_t shift = 0;
    std::uint8_t mask = 0;
  };

  /// Value i is below `sizes[i]`.
  explicit Layout(const std::vector<unsigned>& sizes);
  explicit Layout(const ir::System& system);

  std::size_t words() const { return words_; }
  unsigned bits() const { return bits_; }
  const Field& operator[](std::size_t index) const { return fields_[index]; }

  ir::Value read(const Word* row, std::size_t index) const {
    const Field& field = fields_[index];
    return (reinterpret_cast<const std::uint8_t*>(row)[field.byte] >> field.shift) & field.mask;
  }
  std::vector<Word> pack(const ir::Valuation& values) const;
  ir::Valuation unpack(const Word* row) const;

 private:
  std::vector<Field> fields_;
  std::size_t words_ = 1;
  unsigned bits_ = 0;
};

}  // namespace podproof::search
