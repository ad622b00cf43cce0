#include "engine/search/layout.hpp"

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

// First fit in the order given: neighbours tend to change together, and then share a word.
Layout::Layout(const std::vector<unsigned>& sizes) {
  std::vector<unsigned> used{0};
  for (const unsigned size : sizes) {
    const auto width = static_cast<unsigned>(std::bit_width(size - 1));
    auto word = std::ranges::find_if(used, [&](unsigned bits) { return bits + width <= wordBits; });
    if (word == used.end()) word = used.insert(word, 0);
    const auto first = static_cast<std::uint32_t>((word - used.begin()) * wordBits + *word);
    fields_.push_back({width == 0 ? 0 : first, width});
    *word += width;
  }
  words_ = used.size();
}

std::vector<Word> Layout::pack(const ir::Valuation& values) const {
  std::vector<Word> row(words_);
  for (std::size_t i = 0; i < fields_.size(); ++i) write(row.data(), i, values[i]);
  return row;
}

ir::Valuation Layout::unpack(const Word* row) const {
  ir::Valuation values(fields_.size());
  for (std::size_t i = 0; i < values.size(); ++i) values[i] = read(row, i);
  return values;
}

}  // namespace podproof::search
