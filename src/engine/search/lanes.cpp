#include "engine/search/lanes.hpp"

#include <bit>

namespace podproof::search {
namespace {

using Vector = Word __attribute__((vector_size(sizeof(Register)), may_alias));

// The inlined functions take on the instruction set of their callers.
#define INLINE [[gnu::always_inline]] inline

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
INLINE void transposeRounds(Vector* square, const char* base, const std::uint32_t* sources) {
  for (unsigned group = 0; group < 8; ++group) {
    Vector* first = square + group * (8 / Stride);
    Vector rows[8];
#pragma GCC unroll 8
    for (unsigned i = 0; i < 8; ++i) {
      rows[i] = sources == nullptr
                    ? first[i * Stride]
                    : *reinterpret_cast<const Vector*>(base + sources[group + i * Stride]);
    }
    swapBlocks<4 * Stride, 4>(rows);
    swapBlocks<2 * Stride, 2>(rows);
    swapBlocks<Stride, 1>(rows);
#pragma GCC unroll 8
    for (unsigned i = 0; i < 8; ++i) first[i * Stride] = rows[i];
  }
}

INLINE void transposeSquare(Register* square, const Register* registers,
                            const std::uint32_t* sources) {
  transposeRounds<8>(reinterpret_cast<Vector*>(square), reinterpret_cast<const char*>(registers),
                     sources);
  transposeRounds<1>(reinterpret_cast<Vector*>(square), nullptr, nullptr);
}

#ifdef __x86_64__
#define WIDE [[gnu::target("avx2")]]
bool hasWideVectors() { return __builtin_cpu_supports("avx2"); }
#else
#define WIDE
bool hasWideVectors() { return false; }
#endif

WIDE void runGatesWide(std::span<const Gate> program, Register* registers) {
  runGates(program, registers);
}
WIDE void transposeWide(Register* square, const Register* registers, const std::uint32_t* sources) {
  transposeSquare(square, registers, sources);
}

}  // namespace

void execute(std::span<const Gate> program, Register* registers) {
  if (hasWideVectors()) return runGatesWide(program, registers);
  runGates(program, registers);
}

void transpose(Register* square) { transpose(nullptr, nullptr, square); }

void transpose(const Register* registers, const std::uint32_t* sources, Register* square) {
  if (hasWideVectors()) return transposeWide(square, registers, sources);
  transposeSquare(square, registers, sources);
}

std::size_t trueLanes(const Register& truth, std::uint8_t* numbers) {
  std::size_t count = 0;
  for (std::size_t part = 0; part < truth.parts.size(); ++part) {
    for (Word bits = truth.parts[part]; bits != 0; bits &= bits - 1) {
      numbers[count++] = static_cast<std::uint8_t>(part * wordBits + std::countr_zero(bits));
    }
  }
  return count;
}

}  // namespace podproof::search
