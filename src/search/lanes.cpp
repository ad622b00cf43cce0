#include "search/lanes.hpp"

#include <bit>
#include <cstring>

namespace podproof::search {
namespace {

using Bytes16 = std::int8_t __attribute__((vector_size(16), may_alias));
using Pairs16 = std::uint16_t __attribute__((vector_size(16)));
using Bytes32 = std::int8_t __attribute__((vector_size(32), may_alias));
using Pairs32 = std::uint16_t __attribute__((vector_size(32)));

// Inlined, so that it takes on the instruction set of its caller. Bytes are shifted in pairs
// because x86 cannot shift them alone; no bit that matters crosses into a neighbour.
template <class Bytes, class Pairs, std::size_t Lanes>
[[gnu::always_inline]] inline void interpret(std::span<const Instruction> program,
                                             Register* registers) {
  for (const Instruction& instruction : program) {
    auto* target = reinterpret_cast<Bytes*>(registers + instruction.target);
    const auto* a = reinterpret_cast<const Bytes*>(registers + instruction.a);
    const auto* b = reinterpret_cast<const Bytes*>(registers + instruction.b);
    const auto* c = reinterpret_cast<const Bytes*>(registers + instruction.c);
    const int shift = instruction.shift;
    const auto mask = static_cast<std::int8_t>(instruction.mask);
#define EACH(value) \
  _Pragma("GCC unroll 16") for (std::size_t i = 0; i < Lanes / sizeof(Bytes); ++i) target[i] = value
    switch (instruction.code) {
      using enum Instruction::Code;
      case extract: EACH(Bytes(Pairs(a[i]) >> shift) & mask); break;
      case negation: EACH(a[i] ^ 1); break;
      case both: EACH(a[i] & b[i]); break;
      case either: EACH(a[i] | b[i]); break;
      case equal: EACH((a[i] == b[i]) & 1); break;
      case less: EACH((a[i] < b[i]) & 1); break;
      case increment: EACH(a[i] < b[i] ? a[i] + 1 : b[i]); break;
      case choice: EACH(c[i] ^ ((b[i] ^ c[i]) & -a[i])); break;
      case toggle: EACH(c[i] | Bytes(Pairs(a[i] ^ b[i]) << shift)); break;
      case changed: EACH(~(a[i] == 0) & b[i]); break;
    }
#undef EACH
  }
}

template <class Bytes, class Pairs>
[[gnu::always_inline]] inline void interpret(std::span<const Instruction> program,
                                             Register* registers, std::size_t lanes) {
  if (lanes <= 32) {
    interpret<Bytes, Pairs, 32>(program, registers);
  } else {
    interpret<Bytes, Pairs, batchSize>(program, registers);
  }
}

#ifdef __x86_64__
[[gnu::target("avx2")]] void executeWide(std::span<const Instruction> program, Register* registers,
                                         std::size_t lanes) {
  interpret<Bytes32, Pairs32>(program, registers, lanes);
}
#endif

}  // namespace

void execute(std::span<const Instruction> program, Register* registers, std::size_t lanes) {
#ifdef __x86_64__
  if (__builtin_cpu_supports("avx2")) return executeWide(program, registers, lanes);
#endif
  interpret<Bytes16, Pairs16>(program, registers, lanes);
}

std::size_t trueLanes(const Register& truth, std::size_t lanes, std::uint8_t* numbers) {
  static_assert(std::endian::native == std::endian::little);
  std::size_t count = 0;
  for (std::size_t base = 0; base < lanes; base += 64) {
    std::uint64_t bits = 0;
    for (std::size_t part = 0; part < 64; part += 8) {
      std::uint64_t bytes = 0;
      std::memcpy(&bytes, &truth.lanes[base + part], sizeof bytes);
      // The product gathers the low bit of each byte in its top byte.
      bits |= ((bytes & 0x0101010101010101ULL) * 0x0102040810204080ULL >> 56U) << part;
    }
    if (lanes - base < 64) bits &= (std::uint64_t{1} << (lanes - base)) - 1;
    for (; bits != 0; bits &= bits - 1) {
      numbers[count++] = static_cast<std::uint8_t>(base + std::countr_zero(bits));
    }
  }
  return count;
}

}  // namespace podproof::search
