// A machine whose registers hold one bit for each state of a batch. Its one instruction is a
// multiplexer, so a program runs without a branch.
#pragma once

#include <algorithm>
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

/// Turns a word for each of `count` lanes, `stride` apart, into 64 registers, one for each bit.
void toRegisters(const Word* words, std::size_t stride, std::size_t count, Register* registers);

/// New values for one byte of a word.
struct Octet {
  std::uint32_t byte = 0;
  /// The registers that hold them.
  std::array<std::uint32_t, 8> bits{};
};

/// A word for each lane, in the order that is cheapest to make.
struct alignas(Register) LaneWords {
  std::array<Word, batchSize> words;

  Word operator[](std::uint8_t lane) const { return words[places[lane]]; }

 private:
  static constexpr auto places = [] {
    std::array<std::uint8_t, batchSize> all{};
    for (unsigned lane = 0; lane < batchSize; ++lane) {
      const unsigned byte = lane / 8;
      all[lane] =
          static_cast<std::uint8_t>(lane % 8 * 32 + byte % 16 / 2 * 4 + byte / 16 * 2 + byte % 2);
    }
    return all;
  }();
};

/// Finds the bits in which the octets differ, in `lanes`, from the 64 registers of `old`. Adds the
/// lanes that have any to `differing`. If none has, it returns false and leaves `flips` alone.
bool findFlips(const Register* registers, std::span<const Octet> octets, const Register* old,
               const Register& lanes, Register& differing, LaneWords& flips);

/// Writes those lanes' rows, one after another.
inline void copyRows(const Word* rows, std::size_t words, std::span<const std::uint8_t> lanes,
                     Word* out) {
  if (words > 4) {
    for (const std::uint8_t lane : lanes) out = std::copy_n(rows + lane * words, words, out);
    return;
  }
  for (std::size_t word = 0; word < words; ++word) {
    for (std::size_t i = 0; i < lanes.size(); ++i)
      out[i * words + word] = rows[lanes[i] * words + word];
  }
}

/// Writes the numbers of the lanes that hold 1, and returns how many there are. `numbers` has
/// room for all lanes.
std::size_t trueLanes(const Register& truth, std::uint8_t* numbers);

}  // namespace podproof::search
