#include <algorithm>

#include "engine/search/kernel.hpp"

namespace podproof::search {

Batch::Batch(const Kernel& kernel)
    : kernel_(kernel), registers_(kernel.registers_), enabled_(kernel.rules_.size()) {
  registers_[ir::always].parts.fill(~Word{0});
}

void Batch::load(const Word* states, std::size_t count) {
  states_ = states;
  for (std::size_t part = 0; part < loaded_.parts.size(); ++part) {
    const std::size_t lanes = count - std::min(count, part * wordBits);
    loaded_.parts[part] = lanes >= wordBits ? ~Word{0} : (Word{1} << lanes) - 1;
  }
  const std::size_t words = kernel_.inputWords_;
  for (std::size_t word = 0; word < words; ++word) {
    Register* square = &registers_[Kernel::firstInput + word * wordBits];
    for (std::size_t lane = 0; lane < count; ++lane) {
      square[lane % wordBits].parts[lane / wordBits] = states[lane * words + word];
    }
    transpose(square);
  }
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

void Batch::expand() {
  const std::size_t words = kernel_.outputWords_;
  rows_ = 0;
  for (std::uint32_t index = 0; index < kernel_.rules_.size(); ++index) {
    const Kernel::Rule& rule = kernel_.rules_[index];
    if (!loadedLanes(rule.guard).any()) continue;
    enabled_[index] = true;
    execute(rule.program, registers_.data());
    const Register yields = loadedLanes(rule.yields);
    if (!yields.any()) continue;

    if (lanes_.size() < rows_ + batchSize) {
      lanes_.resize(2 * rows_ + batchSize);
      rules_.resize(lanes_.size());
      words_.resize(lanes_.size() * words);
    }
    const std::uint8_t* lanes = &lanes_[rows_];
    const std::size_t count = trueLanes(yields, &lanes_[rows_]);
    std::fill_n(&rules_[rows_], count, index);
    Word* out = &words_[rows_ * words];
    rows_ += count;

    std::array<Register, wordBits> square;
    auto output = rule.outputs.begin();
    for (std::size_t word = 0; word < words; ++word, ++out) {
      if (output != rule.outputs.end() && output->word == word) {
        transpose(registers_.data(), output->bits.data(), square.data());
        for (std::size_t i = 0; i < count; ++i)
          out[i * words] = square[lanes[i] % wordBits].parts[lanes[i] / wordBits];
        ++output;
      } else if (kernel_.copiesInput_) {
        const Word* in = states_ + word;
        for (std::size_t i = 0; i < count; ++i) out[i * words] = in[lanes[i] * words];
      } else {
        for (std::size_t i = 0; i < count; ++i) out[i * words] = 0;
      }
    }
  }
}

}  // namespace podproof::search
