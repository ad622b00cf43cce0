#include "engine/search/expander.hpp"

#include <utility>

#include "engine/search/processor.hpp"

namespace podproof::search {

Batch& Expander::load(const CodedStore& store, const Block& block) {
  block_ = block;
  store.read(block, rows_.data());
  batch_.load(rows_.data(), block.count);
  return batch_;
}

bool Expander::encodeSuccessors(CodedStore& store) {
  return atFullSpeed([&] { return encodeAll(store); });
}

bool Expander::encodeAll(CodedStore& store) {
  const std::size_t words = store.words();
  const std::size_t keyWords = store.codebook().keyWords();
  successors_ = 0;
  for (std::uint32_t rule = 0; rule < batch_.rules(); ++rule) {
    const std::span<const std::uint8_t> lanes = batch_.apply(rule);
    if (lanes.empty()) continue;
    const std::size_t first = std::exchange(successors_, successors_ + lanes.size());
    if (keys_.size() < successors_ * keyWords) keys_.resize(2 * successors_ * keyWords);
    Word* keys = &keys_[first * keyWords];
    copyRows(store.keys()[block_.first], keyWords, lanes, keys);
    for (const Batch::Change& change : batch_.changes()) {
      const auto valueAt = [&change, lanes, words, old = &rows_[change.word]](std::size_t i) {
        return old[lanes[i] * words] ^ change.flips[lanes[i]];
      };
      if (!store.codebook().encode(change.word, lanes.size(), valueAt, keys)) return false;
    }
  }
  return true;
}

}  // namespace podproof::search
