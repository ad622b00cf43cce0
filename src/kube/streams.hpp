#pragma once

#include <cstdint>

#include "kube/documents.hpp"
#include "kube/input.hpp"

namespace podproof::kube {

constexpr auto npos = std::string_view::npos;

/// These cut text into documents, and a List or an array into its items, so that no more than one
/// pod is in memory. `line` is the number of the line at which `input` stands.
void readJsonStream(Input& input, std::uint64_t line, Documents& documents);
void readYamlStream(Input& input, std::uint64_t line, Documents& documents);

}  // namespace podproof::kube
