#include <algorithm>

#include "search/kernel.hpp"

namespace podproof::search {

Batch::Batch(const Kernel& kernel)
    : kernel_(kernel),
      registers_(kernel.registers_),
      squares_(kernel.outputWords_ * wordBits),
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

/// Collects the bits of the rule's outputs, and returns the lanes in which they differ from the
/// input.
Register Batch::gather(const Kernel::Rule& rule) {
  Register differs{};
  Register* square = squares_.data();
  for (const Kernel::Output& output : rule.outputs) {
    const Register* before =
        &registers_[Kernel::firstInput + (kernel_.copiesInput_ ? output.word * wordBits : 0)];
    for (std::size_t bit = 0; bit < wordBits; ++bit) {
      const Register value = at(output.bits[bit]);
#pragma GCC unroll 4
      for (std::size_t part = 0; part < value.parts.size(); ++part) {
        differs.parts[part] |= value.parts[part] ^ before[bit].parts[part];
      }
      *square++ = value;
    }
  }
  return differs;
}

void Batch::expand() {
  const std::size_t words = kernel_.outputWords_;
  rows_ = 0;
  for (std::uint32_t index = 0; index < kernel_.rules_.size(); ++index) {
    const Kernel::Rule& rule = kernel_.rules_[index];
    Register yields = loadedLanes(rule.guard);
    if (!yields.any()) continue;
    enabled_[index] = true;
    execute(rule.program, registers_.data());
    const Register differs = gather(rule);
    for (std::size_t part = 0; kernel_.copiesInput_ && part < yields.parts.size(); ++part) {
      yields.parts[part] &= differs.parts[part];
    }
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

    Register* square = squares_.data();
    auto output = rule.outputs.begin();
    for (std::size_t word = 0; word < words; ++word, ++out) {
      if (output != rule.outputs.end() && output->word == word) {
        transpose(square);
        for (std::size_t i = 0; i < count; ++i)
          out[i * words] = square[lanes[i] % wordBits].parts[lanes[i] / wordBits];
        square += wordBits;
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
