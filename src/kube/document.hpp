// Small YAML and JSON files, read with the place of every value.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "support/error.hpp"

namespace YAML {
class Node;
}

namespace podproof::kube {

/// A value that may be absent; null is absent too. Readers throw InputError for another type.
class Value {
 public:
  bool present() const { return present_; }
  bool isList() const;
  bool isMap() const;

  /// Follows YAML merge keys. A member of an absent value is absent.
  Value operator[](const std::string& key) const;
  Value required() const;

  // For an absent value these give nothing, or the fallback.
  std::vector<std::string> keys() const;
  std::vector<Value> items() const;
  std::string text(const std::string& fallback = {}) const;
  bool flag(bool fallback) const;
  std::optional<int> integer(int least, int most) const;

  /// Refuses any other key, so that a misspelt one is not ignored.
  void allowOnly(const std::vector<std::string>& allowed) const;

  /// "file:line: path".
  std::string place() const;
  [[noreturn]] void fail(const std::string& cause) const;
  /// Calls `read` with the text, and puts the place in front of its error.
  template <class Read>
  auto as(Read read) const {
    const std::string given = required().text();
    return within(place(), [&] { return read(given); });
  }

 private:
  friend std::vector<Value> parseDocuments(const std::string& name, std::string text);
  Value child(const YAML::Node& node, std::string path) const;

  std::shared_ptr<const YAML::Node> node_;
  bool present_ = false;
  std::string file_;
  int line_ = 1;
  std::string path_;
};

/// The documents that are not empty.
std::vector<Value> parseDocuments(const std::string& name, std::string text);
/// "-" is standard input. Takes gzip, UTF-16 and a byte order mark.
std::vector<Value> readDocuments(const std::string& path);

}  // namespace podproof::kube
