#include <algorithm>

#include "engine/search/kernel.hpp"

namespace podproof::search {

Batch::Batch(const Kernel& kernel)
    : kernel_(kernel),
      registers_(kernel.registers_),
      changes_(kernel.outputWords_),
      enabled_(kernel.rules_.size()) {
  registers_[ir::always].parts.fill(~Word{0});
}

void Batch::load(const Word* states, std::size_t count) {
  states_ = states;
  for (std::size_t part = 0; part < loaded_.parts.size(); ++part) {
    const std::size_t lanes = count - std::min(count, part * wordBits);
    loaded_.parts[part] = lanes >= wordBits ? ~Word{0} : (Word{1} << lanes) - 1;
  }
  const std::size_t words = kernel_.inputWords_;
  for (std::size_t word = 0; word < words; ++word)
    toRegisters(states + word, words, count, &registers_[Kernel::firstInput + word * wordBits]);
  execute(kernel_.shared_, registers_.data());
}

Register Batch::loadedLanes(std::uint32_t offset) const {
  Register lanes = at(offset);
  for (std::size_t part = 0; part < lanes.parts.size(); ++part)
    lanes.parts[part] &= loaded_.parts[part];
  return lanes;
}

std::span<const std::uint8_t> Batch::where(std::size_t condition) {
  return {found_.data(), trueLanes(loadedLanes(kernel_.conditions_[condition]), found_.data())};
}

std::span<const std::uint8_t> Batch::apply(std::uint32_t rule) {
  static constexpr std::array<Register, wordBits> zeros{};
  const Kernel::Rule& compiled = kernel_.rules_[rule];
  const Register guard = loadedLanes(compiled.guard);
  changed_ = 0;
  if (!guard.any()) return {};
  enabled_[rule] = true;
  execute(compiled.program, registers_.data());
  Register differing{};
  for (const auto& [word, octets] : compiled.outputs) {
    const Register* old =
        kernel_.copiesInput_ ? &registers_[Kernel::firstInput + word * wordBits] : zeros.data();
    Change& change = changes_[changed_];
    change.word = word;
    if (findFlips(registers_.data(), octets, old, guard, differing, change.flips)) ++changed_;
  }
  return {found_.data(), trueLanes(kernel_.copiesInput_ ? differing : guard, found_.data())};
}

void Batch::expand() {
  const std::size_t words = kernel_.outputWords_;
  rows_ = 0;
  for (std::uint32_t rule = 0; rule < rules(); ++rule) {
    const std::span<const std::uint8_t> lanes = apply(rule);
    if (lanes.empty()) continue;

    if (lanes_.size() < rows_ + batchSize) {
      lanes_.resize(2 * rows_ + batchSize);
      rules_.resize(lanes_.size());
      words_.resize(lanes_.size() * words);
    }
    std::ranges::copy(lanes, &lanes_[rows_]);
    std::fill_n(&rules_[rows_], lanes.size(), rule);
    Word* out = &words_[rows_ * words];
    rows_ += lanes.size();
    if (kernel_.copiesInput_) {
      copyRows(states_, words, lanes, out);
    } else {
      std::fill_n(out, lanes.size() * words, 0);
    }
    for (const auto& [flips, word] : changes()) {
      Word* changed = out + word;
      for (std::size_t i = 0; i < lanes.size(); ++i) changed[i * words] ^= flips[lanes[i]];
    }
  }
}

}  // namespace podproof::search
