#pragma once

#include <yaml-cpp/yaml.h>

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

namespace podproof::client {

/// A place in a kubeconfig. Every reader throws KubeconfigError, which names the place and never
/// the value: a credential may have been put into any field.
class Setting {
 public:
  static Setting load(const std::filesystem::path& file);

  /// The member of an absent map is absent.
  Setting operator[](const std::string& key) const;
  /// Null and empty are absent.
  bool present() const;

  // For an absent setting these give nothing, or false.
  std::vector<Setting> items() const;
  std::string text() const;
  bool flag() const;
  /// Absolute. A relative path starts at the folder of the kubeconfig.
  std::filesystem::path path() const;
  /// Of the file at `path()`.
  std::string content() const;

  [[noreturn]] void fail(const std::string& cause) const;

 private:
  Setting(const YAML::Node& node, std::filesystem::path file, int line, std::string name);
  Setting child(const YAML::Node& node, const YAML::Mark& mark, std::string name) const;

  // Assigning to a YAML::Node would write into the document, so a Setting cannot be assigned.
  const YAML::Node node_;
  std::filesystem::path file_;
  int line_;  // from 1; 0 if unknown
  std::string name_;
};

/// Nothing if the file cannot be read; then `cause` says why.
std::optional<std::string> readSmallFile(const std::filesystem::path& file, std::string& cause);

}  // namespace podproof::client
