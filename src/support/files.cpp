#include "support/files.hpp"

#include <unistd.h>

#include <algorithm>
#include <cstring>
#include <filesystem>
#include <fstream>

#include "support/error.hpp"
#include "support/text.hpp"

namespace podproof {
namespace {

namespace fs = std::filesystem;

[[noreturn]] void refuse(const std::string& path, const std::string& cause) {
  throw InputError(printable(path) + ": cannot be written: " + cause);
}

}  // namespace

void writeFile(const std::string& path, const std::string& content) {
  std::error_code error;
  const fs::file_status status = fs::symlink_status(path, error);
  const bool inPlace = fs::exists(status) && !fs::is_regular_file(status);
  const std::string target = inPlace ? path : path + "." + std::to_string(getpid()) + ".part";
  std::ofstream file(target, std::ios::binary);
  file << content;
  file.close();
  if (file && (inPlace || std::rename(target.c_str(), path.c_str()) == 0)) return;
  const std::string cause = std::strerror(errno);
  if (!inPlace) fs::remove(target, error);
  refuse(path, cause);
}

void checkWritable(const std::string& path) {
  std::error_code error;
  if (path.empty() || fs::is_directory(path, error)) refuse(path, "it is not the name of a file");
  const fs::path judged =
      fs::exists(path, error) ? fs::path(path) : fs::absolute(path, error).parent_path() / ".";
  if (access(judged.c_str(), W_OK) != 0) refuse(path, std::strerror(errno));
}

void makeFolder(const std::string& path) {
  std::error_code error;
  fs::create_directories(path, error);
  if (error) refuse(path, error.message());
  if (access(path.c_str(), W_OK) != 0) refuse(path, std::strerror(errno));
}

std::string safeFileName(std::string text) {
  text.resize(std::min<std::size_t>(text.size(), 100));
  std::ranges::replace_if(
      text, [](char c) { return std::isalnum(static_cast<unsigned char>(c)) == 0 && c != '.'; },
      '-');
  return text.starts_with('.') || text.starts_with('-') ? "_" + text : text;
}

}  // namespace podproof
