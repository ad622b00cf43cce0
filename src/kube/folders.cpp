#include "kube/folders.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cctype>

#include "support/error.hpp"
#include "support/text.hpp"

namespace podproof::kube {
namespace {

namespace fs = std::filesystem;

/// Sorts "9.json" before "10.json", so that numbered snapshots are read in their order.
std::string naturalKey(const std::string& path) {
  constexpr std::size_t width = 20;
  std::string key;
  for (std::size_t at = 0; at < path.size();) {
    const std::size_t digits = std::min(path.find_first_not_of("0123456789", at), path.size()) - at;
    if (digits > 0 && digits < width) key.append(width - digits, '0');
    key.append(path, at, std::max<std::size_t>(digits, 1));
    at += std::max<std::size_t>(digits, 1);
  }
  return key;
}

}  // namespace

bool hasDataExtension(fs::path path) {
  if (path.extension() == ".gz") path.replace_extension();
  std::string extension = path.extension().string();
  for (char& c : extension) c = static_cast<char>(std::tolower(static_cast<unsigned char>(c)));
  return extension == ".json" || extension == ".jsonl" || extension == ".ndjson" ||
         extension == ".yaml" || extension == ".yml";
}

std::vector<std::string> filesBelow(const std::string& folder) {
  std::vector<std::pair<std::string, std::string>> keyed;
  try {
    for (fs::recursive_directory_iterator entry(folder), end; entry != end; ++entry) {
      std::error_code danglingLink;
      if (entry->path().filename().string().starts_with('.')) {
        entry.disable_recursion_pending();
      } else if (entry->is_regular_file(danglingLink)) {
        keyed.emplace_back(naturalKey(entry->path().string()), entry->path().string());
      }
    }
  } catch (const fs::filesystem_error& error) {
    throw InputError(
        fmt::format("{}: cannot list the folder: {}", printable(folder), error.code().message()));
  }
  std::sort(keyed.begin(), keyed.end());
  std::vector<std::string> files;
  files.reserve(keyed.size());
  for (auto& [key, file] : keyed) files.push_back(std::move(file));
  return files;
}

}  // namespace podproof::kube
