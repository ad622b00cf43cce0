#pragma once

#include <cstddef>

/// The items of a List or an array count as documents of their own. docs/inputs.md repeats these.
namespace podproof::kube::limits {

constexpr std::size_t mebibyte = std::size_t{1} << 20U;

constexpr std::size_t jsonDocumentBytes = 64 * mebibyte;
/// Smaller, because yaml-cpp is a hundred times slower than simdjson.
constexpr std::size_t yamlDocumentBytes = 4 * mebibyte;
/// A manifest, a scenario or a trace, which is read at once.
constexpr std::size_t wholeFileBytes = 32 * mebibyte;
constexpr std::size_t nesting = 100;
/// Containers, statuses, conditions and the like, in one list of one pod.
constexpr std::size_t listEntries = 1000;

}  // namespace podproof::kube::limits
