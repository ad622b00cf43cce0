// A machine whose registers hold one bit for each state of a batch. Its one instruction is a
// multiplexer, so a program runs without a branch.
#pragma once

#include <array>
#include <cstdint>
#include <span>

namespace podproof::search {

using Word = std::uint64_t;
constexpr std::size_t wordBits = 64;
constexpr std::size_t batchSize = 256;

struct alignas(32) Register {
  std::array<Word, batchSize / wordBits> parts;

  bool any() const { return (parts[0] | parts[1] | parts[2] | parts[3]) != 0; }
};

/// `target = select ? then : otherwise`. Each names a register by its offset in bytes.
struct Gate {
  std::uint32_t target = 0;
  std::uint32_t select = 0;
  std::uint32_t then = 0;
  std::uint32_t otherwise = 0;
};

// These use the widest vectors that the processor has.

void execute(std::span<const Gate> program, Register* registers);

/// Turns 64 registers, one for each bit, into a word for each lane, or back. Lane n's word is
/// `square[n % 64].parts[n / 64]`.
void transpose(Register* square);

/// The same from the 64 registers that `sources` names, into `square`.
void transpose(const Register* registers, const std::uint32_t* sources, Register* square);

/// Writes the numbers of the lanes that hold 1, and returns how many there are.
std::size_t trueLanes(const Register& truth, std::uint8_t* numbers);

}  // namespace podproof::search
