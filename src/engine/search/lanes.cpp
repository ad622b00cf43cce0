#include "engine/search/lanes.hpp"

#include <bit>
#include <cstring>
#include <utility>

#include "engine/search/processor.hpp"

namespace podproof::search {
namespace {

using Vector = Word __attribute__((vector_size(sizeof(Register)), may_alias));

// The inlined functions take on the instruction set of their callers.
#define INLINE [[gnu::always_inline]] inline

static_assert(std::endian::native == std::endian::little);

/// For each byte, the numbers of its bits that are 1, a byte for each.
constexpr auto placesOfOnes = [] {
  std::array<Word, 256> all{};
  for (unsigned bits = 1; bits < all.size(); ++bits)
    all[bits] = all[bits & (bits - 1)] << 8U | static_cast<Word>(std::countr_zero(bits));
  return all;
}();

INLINE void runGates(std::span<const Gate> program, Register* registers) {
  char* base = reinterpret_cast<char*>(registers);
#pragma GCC unroll 4
  for (const Gate& gate : program) {
    const Vector select = *reinterpret_cast<Vector*>(base + gate.select);
    *reinterpret_cast<Vector*>(base + gate.target) =
        (select & *reinterpret_cast<Vector*>(base + gate.then)) |
        (~select & *reinterpret_cast<Vector*>(base + gate.otherwise));
  }
}

/// Swaps the two off-diagonal blocks of `Width` bits, among eight rows.
template <unsigned Width, unsigned Distance>
INLINE void swapBlocks(Vector* rows) {
  constexpr Word low = ~Word{0} / ((Word{1} << Width) + 1);
#pragma GCC unroll 8
  for (unsigned i = 0; i < 8; ++i) {
    if ((i & Distance) != 0) continue;
    const Vector moved = ((rows[i] >> Width) ^ rows[i + Distance]) & low;
    rows[i] ^= moved << Width;
    rows[i + Distance] ^= moved;
  }
}

/// Three of the six rounds, on eight rows at a time so that they stay in the processor's registers.
template <unsigned Stride>
INLINE void transposeRounds(Vector* square) {
  for (unsigned group = 0; group < 8; ++group) {
    Vector* first = square + group * (8 / Stride);
    Vector rows[8];
#pragma GCC unroll 8
    for (unsigned i = 0; i < 8; ++i) rows[i] = first[i * Stride];
    swapBlocks<4 * Stride, 4>(rows);
    swapBlocks<2 * Stride, 2>(rows);
    swapBlocks<Stride, 1>(rows);
#pragma GCC unroll 8
    for (unsigned i = 0; i < 8; ++i) first[i * Stride] = rows[i];
  }
}

INLINE void spreadWords(const Word* words, std::size_t stride, std::size_t count,
                        Register* square) {
  for (std::size_t lane = 0; lane < count; ++lane)
    square[lane % wordBits].parts[lane / wordBits] = words[lane * stride];
  transposeRounds<8>(reinterpret_cast<Vector*>(square));
  transposeRounds<1>(reinterpret_cast<Vector*>(square));
}

/// Interleaves the items of pairs of rows, within each half of a vector: one instruction for each.
template <class Item, unsigned Distance, std::size_t... Index>
INLINE void interleave(Vector* rows, std::index_sequence<Index...> /*items*/) {
  using Items [[gnu::vector_size(sizeof(Vector))]] = Item;
  constexpr std::size_t items = sizeof...(Index), half = items / 2;
#pragma GCC unroll 8
  for (unsigned i = 0; i < 8; ++i) {
    if ((i & Distance) != 0) continue;
    const auto a = reinterpret_cast<Items>(rows[i]);
    const auto b = reinterpret_cast<Items>(rows[i + Distance]);
    rows[i] = reinterpret_cast<Vector>(__builtin_shufflevector(
        a, b, (Index % 2 * items + Index / half * half + Index % half / 2)...));
    rows[i + Distance] = reinterpret_cast<Vector>(__builtin_shufflevector(
        a, b, (Index % 2 * items + Index / half * half + (Index % half + half) / 2)...));
  }
}

INLINE bool flipsOf(const Register* registers, std::span<const Octet> octets, const Register* old,
                    const Register& lanes, Register& differing, LaneWords& flips) {
  static constexpr Vector none[8]{};
  const char* base = reinterpret_cast<const char*>(registers);
  const Vector mask = *reinterpret_cast<const Vector*>(&lanes);
  // Lane n's byte is byte n / 8 of row n % 8.
  Vector made[8][8];
  const Vector* bytes[8]{none, none, none, none, none, none, none, none};
  bool found = false;
  for (const Octet& octet : octets) {
    const auto* before = reinterpret_cast<const Vector*>(old + std::size_t{octet.byte} * 8);
    Vector rows[8];
    Vector any{};
#pragma GCC unroll 8
    for (unsigned i = 0; i < 8; ++i)
      any |= rows[i] = *reinterpret_cast<const Vector*>(base + octet.bits[i]) ^ before[i];
    any &= mask;
    if ((any[0] | any[1] | any[2] | any[3]) == 0) continue;
    *reinterpret_cast<Vector*>(&differing) |= any;
    swapBlocks<4, 4>(rows);
    swapBlocks<2, 2>(rows);
    swapBlocks<1, 1>(rows);
#pragma GCC unroll 8
    for (unsigned i = 0; i < 8; ++i) made[octet.byte][i] = rows[i];
    bytes[octet.byte] = made[octet.byte];
    found = true;
  }
  for (unsigned row = 0; found && row < 8; ++row) {
    Vector rows[8];
#pragma GCC unroll 8
    for (unsigned i = 0; i < 8; ++i) rows[i] = bytes[i][row];
    interleave<std::uint8_t, 1>(rows, std::make_index_sequence<32>());
    interleave<std::uint16_t, 2>(rows, std::make_index_sequence<16>());
    interleave<std::uint32_t, 4>(rows, std::make_index_sequence<8>());
    constexpr std::array order{0, 4, 2, 6, 1, 5, 3, 7};
#pragma GCC unroll 8
    for (unsigned i = 0; i < 8; ++i)
      reinterpret_cast<Vector*>(&flips)[row * 8 + i] = rows[order[i]];
  }
  return found;
}

}  // namespace

void execute(std::span<const Gate> program, Register* registers) {
  atFullSpeed([=] { runGates(program, registers); });
}

void toRegisters(const Word* words, std::size_t stride, std::size_t count, Register* registers) {
  atFullSpeed([=] { spreadWords(words, stride, count, registers); });
}

bool findFlips(const Register* registers, std::span<const Octet> octets, const Register* old,
               const Register& lanes, Register& differing, LaneWords& flips) {
  return atFullSpeed([&] { return flipsOf(registers, octets, old, lanes, differing, flips); });
}

std::size_t trueLanes(const Register& truth, std::uint8_t* numbers) {
  return atFullSpeed([=] {
    std::size_t count = 0;
    for (std::size_t byte = 0; byte < sizeof truth; ++byte) {
      const auto bits = static_cast<std::uint8_t>(truth.parts[byte / 8] >> byte % 8 * 8);
      const Word lanes = placesOfOnes[bits] + byte * 0x0808080808080808ULL;
      std::memcpy(numbers + count, &lanes, sizeof lanes);
      count += static_cast<std::size_t>(std::popcount(bits));
    }
    return count;
  });
}

}  // namespace podproof::search
