#pragma once

#include <cstddef>

/// docs/rules.md repeats these.
namespace podproof::cel::limits {

constexpr std::size_t rules = 1000;
constexpr std::size_t nameBytes = 100;
constexpr std::size_t messageBytes = 2000;
constexpr std::size_t ruleBytes = 16'384;
/// Of a rule's syntax tree, and of its types.
constexpr std::size_t nesting = 100;
/// Of one rule on one Pod. An operation, an item of a list and ten bytes of a string each cost 1.
constexpr std::size_t cost = 1'000'000;
constexpr std::size_t bytesPerCost = 10;
constexpr std::size_t compiledPatternBytes = std::size_t{1} << 20U;

}  // namespace podproof::cel::limits
