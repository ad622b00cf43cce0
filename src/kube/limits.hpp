#pragma once

#include <cstddef>

/// The items of a List or an array count as documents of their own. docs/inputs.md repeats these.
namespace podproof::kube::limits {

constexpr std::size_t mebibyte = std::size_t{1} << 20U;

constexpr std::size_t jsonDocumentBytes = 64 * mebibyte;
/// Smaller, because yaml-cpp is a hundred times slower than simdjson.
constexpr std::size_t yamlDocumentBytes = 4 * mebibyte;
/// All that the anchors and aliases of one YAML document may copy.
constexpr std::size_t yamlAliasBytes = 16 * mebibyte;
constexpr std::size_t nesting = 100;
/// Containers, statuses, conditions and the like, in one list of one pod.
constexpr std::size_t listEntries = 1000;

}  // namespace podproof::kube::limits
