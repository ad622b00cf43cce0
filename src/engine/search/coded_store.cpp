#include "engine/search/coded_store.hpp"

namespace podproof::search {

CodedStore::CodedStore(std::span<const Word> first, std::size_t memoryLimit)
    : codebook_(first.size()), keys_(codebook_.keyWords(), memoryLimit, first.size()) {
  std::vector<Word> key(codebook_.keyWords());
  for (std::size_t word = 0; word < first.size(); ++word)
    codebook_.encode(
        word, 1, [&](std::size_t) { return first[word]; }, key.data());
  StateStore::Inserter(keys_).insert(key.data(), 1);
}

std::vector<Word> CodedStore::operator[](StateId id) const {
  std::vector<Word> row(words());
  read({id, 1}, row.data());
  return row;
}

void CodedStore::find(const Word* rows, std::size_t count, StateId* ids) const {
  std::vector<Word> keys(count * codebook_.keyWords());
  std::vector<std::size_t> unknown;
  for (std::size_t i = 0; i < count; ++i) {
    if (!codebook_.lookUp(rows + i * words(), &keys[i * codebook_.keyWords()]))
      unknown.push_back(i);
  }
  keys_.find(keys.data(), count, ids);
  for (const std::size_t i : unknown) ids[i] = noState;
}

bool CodedStore::makeRoomFor(std::size_t more, unsigned threads) {
  if (codebook_.isFull()) {
    Codebook wider = codebook_.widened();
    const auto translate = [&](const Word* from, Word* to) {
      wider.translate(codebook_, from, to);
    };
    if (!wider.hasKeysOf(codebook_) && !keys_.rewrite(wider.keyWords(), translate, threads))
      return false;
    codebook_ = std::move(wider);
  }
  return keys_.makeRoomFor(more, threads);
}

}  // namespace podproof::search
