#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace podproof::kube {

/// At any depth, in natural order, and without hidden ones. Throws InputError.
std::vector<std::string> filesBelow(const std::string& folder);
/// That of JSON or YAML, perhaps before .gz.
bool hasDataExtension(std::filesystem::path path);

}  // namespace podproof::kube
