#pragma once

#include "engine/search/coded_store.hpp"

namespace podproof::search {

/// One thread's way from a block of stored states to the keys of their successors.
class alignas(64) Expander {
 public:
  Expander(const Kernel& kernel, std::size_t words) : batch_(kernel), rows_(batchSize * words) {}

  Batch& load(const CodedStore& store, const Block& block);

  /// Of the loaded states. False if the codebook is full.
  bool encodeSuccessors(CodedStore& store);
  std::size_t successors() const { return successors_; }
  const Word* keys() const { return keys_.data(); }
  const Batch& batch() const { return batch_; }

 private:
  bool encodeAll(CodedStore& store);

  Batch batch_;
  Block block_;
  std::vector<Word> rows_;
  std::vector<Word> keys_;
  std::size_t successors_ = 0;
};

}  // namespace podproof::search
