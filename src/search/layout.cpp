#include "search/layout.hpp"

#include <algorithm>
#include <bit>

namespace podproof::search {
namespace {

std::vector<unsigned> sizesOf(const ir::System& system) {
  std::vector<unsigned> sizes;
  sizes.reserve(system.variables.size());
  for (const ir::Variable& variable : system.variables) sizes.push_back(variable.size);
  return sizes;
}

}  // namespace

Layout::Layout(const ir::System& system) : Layout(sizesOf(system)) {}

// First fit in the order given: neighbours tend to change together, and then share a byte.
Layout::Layout(const std::vector<unsigned>& sizes) {
  std::vector<unsigned> used{0};
  for (const unsigned size : sizes) {
    const auto width = static_cast<unsigned>(std::bit_width(size - 1));
    auto byte = std::ranges::find_if(used, [&](unsigned bits) { return bits + width <= 8; });
    if (byte == used.end()) byte = used.insert(byte, 0);
    fields_.push_back({static_cast<std::uint32_t>(byte - used.begin()),
                       static_cast<std::uint8_t>(*byte),
                       static_cast<std::uint8_t>((1U << width) - 1)});
    *byte += width;
    bits_ += width;
  }
  words_ = (used.size() + sizeof(Word) - 1) / sizeof(Word);
}

std::vector<Word> Layout::pack(const ir::Valuation& values) const {
  std::vector<Word> row(words_);
  auto* bytes = reinterpret_cast<std::uint8_t*>(row.data());
  for (std::size_t i = 0; i < fields_.size(); ++i) {
    bytes[fields_[i].byte] |= static_cast<std::uint8_t>(values[i] << fields_[i].shift);
  }
  return row;
}

ir::Valuation Layout::unpack(const Word* row) const {
  ir::Valuation values(fields_.size());
  for (std::size_t i = 0; i < values.size(); ++i) values[i] = read(row, i);
  return values;
}

}  // namespace podproof::search
