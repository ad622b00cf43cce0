// A machine whose registers hold one byte for each state of a batch.
#pragma once

#include <array>
#include <cstdint>
#include <span>

namespace podproof::search {

constexpr std::size_t batchSize = 256;

struct alignas(64) Register {
  std::array<std::uint8_t, batchSize> lanes;
};

struct Instruction {
  enum class Code : std::uint8_t {
    extract,    // (a >> shift) & mask
    negation,   // !a
    both,       // a && b
    either,     // a || b
    equal,      // a == b
    less,       // a < b
    increment,  // min(a + 1, b)
    choice,     // a ? b : c
    toggle,     // c | (a ^ b) << shift
    changed,    // b && a != 0
  };

  Code code = Code::extract;
  std::uint8_t shift = 0;
  std::uint8_t mask = 0;
  std::uint32_t target = 0;
  std::uint32_t a = 0;
  std::uint32_t b = 0;
  std::uint32_t c = 0;
};

/// Runs `program` on at least the first `lanes` lanes, with the widest vectors that the processor
/// has.
void execute(std::span<const Instruction> program, Register* registers, std::size_t lanes);

/// Writes the numbers of the first `lanes` lanes that hold 1, and returns how many there are.
std::size_t trueLanes(const Register& truth, std::size_t lanes, std::uint8_t* numbers);

}  // namespace podproof::search
