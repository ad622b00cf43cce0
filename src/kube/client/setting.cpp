#include "kube/client/setting.hpp"

#include <yaml-cpp/binary.h>

#include <cerrno>
#include <cstdio>
#include <sstream>
#include <system_error>

#include "support/yaml/yaml.hpp"

namespace podproof::client {
namespace {

namespace fs = std::filesystem;

fs::path folderOf(const Setting& setting) {
  return fs::absolute(setting.source().file()).parent_path();
}

/// Empty if it is not base64.
std::string decodeBase64(const std::string& text) {
  // yaml-cpp would read outside its table.
  if (std::ranges::any_of(text, [](unsigned char c) { return c > 0x7f; })) return {};
  const std::vector<unsigned char> bytes = YAML::DecodeBase64(text);
  return {bytes.begin(), bytes.end()};
}

}  // namespace

std::optional<std::string> readSmallFile(const fs::path& file, std::string& cause) {
  constexpr std::size_t limit = std::size_t{16} << 20;
  const std::unique_ptr<std::FILE, int (*)(std::FILE*)> stream(std::fopen(file.c_str(), "rbe"),
                                                               std::fclose);
  std::string content;
  while (stream && !std::feof(stream.get()) && !std::ferror(stream.get())) {
    char buffer[4096];
    content.append(buffer, std::fread(buffer, 1, sizeof buffer, stream.get()));
    if (content.size() > limit) {
      cause = "it is larger than 16 MiB";
      return {};
    }
  }
  if (stream && !std::ferror(stream.get())) return content;
  cause = std::generic_category().message(errno);
  return {};
}

Setting parseSettings(const std::string& name, const std::string& text) {
  const auto tree = yaml::parseFile(name, text);
  const fields::Node* first = tree->documents().empty() ? nullptr : tree->documents()[0].value;
  if (const auto& fault = tree->fault; fault && (!first || first->open)) {
    // What follows a colon is quoted from the input.
    throw KubeconfigError(name + ":" + std::to_string(fault->line) +
                          ": not YAML or JSON: " + fault->cause.substr(0, fault->cause.find(':')));
  }
  return Setting(fields::Cursor(tree, {.value = first}));
}

std::string textOf(const Setting& setting) {
  std::string text = setting.text();
  if (text.find('\0') != std::string::npos) setting.fail("holds a NUL character");
  return text;
}

fs::path pathOf(const Setting& setting) { return folderOf(setting) / textOf(setting); }

std::string contentOf(const Setting& setting) {
  std::string cause;
  if (const auto content = readSmallFile(pathOf(setting), cause)) return *content;
  const bool relative = fs::path(textOf(setting)).is_relative();
  setting.fail("cannot read the file that it names" +
               (relative ? ", from " + folderOf(setting).string() : "") + ": " + cause);
}

std::string tokenIn(const std::string& text) {
  std::istringstream words(text);
  std::string token;
  std::string more;
  words >> token >> more;
  const bool visible = std::ranges::all_of(token, [](char c) { return c > ' ' && c < '\x7f'; });
  return visible && more.empty() ? token : "";
}

bool holdsPem(const std::string& text, const std::string& label) {
  return text.find(label + "-----") != std::string::npos;
}

Pem readPem(const Setting& parent, const std::string& key, const std::string& label) {
  const Setting file = parent[key];
  const Setting data = parent[key + "-data"];
  if (file.present() && data.present()) data.fail(key + " is given too; keep one of them");
  if (file.present()) {
    if (!holdsPem(contentOf(file), label))
      file.fail("the file that it names holds no PEM " + label);
    return {.file = pathOf(file)};
  }
  if (!data.present()) return {};
  Pem pem{.data = decodeBase64(textOf(data))};
  if (!holdsPem(pem.data, label)) data.fail("expected a PEM " + label + ", encoded in base64");
  return pem;
}

}  // namespace podproof::client
