#pragma once

#include <cstdint>

#include "kube/documents.hpp"
#include "kube/input.hpp"

namespace podproof::kube {

constexpr auto npos = std::string_view::npos;

/// These cut text into documents, and a List or an array into its items, so that no more than one
/// pod is in memory. `line` is the number of the line at which `input` stands.
/// `kubectl cluster-info dump` prints each container's log between two such lines.
constexpr std::string_view logStart = "==== START logs for ", logEnd = "==== END logs for ";
/// Consumes the rest of a log, with its last line, and gives the number of lines.
std::uint64_t skipLog(Input& input);

void readJsonStream(Input& input, std::uint64_t line, Documents& documents);
void readYamlStream(Input& input, std::uint64_t line, Documents& documents);

}  // namespace podproof::kube
