#include "kube/document.hpp"

#include <fmt/core.h>

#include <filesystem>

#include "kube/input.hpp"
#include "kube/limits.hpp"
#include "support/yaml/yaml.hpp"

namespace podproof::kube {

std::vector<Value> parseDocuments(const std::string& name, std::string text) {
  const auto tree = yaml::parseFile(name, std::move(text));
  if (const auto& fault = tree->fault) {
    throw InputError(printable(
        fmt::format("{}:{}: not valid YAML or JSON: {}", name, fault->line, fault->cause)));
  }
  std::vector<Value> documents;
  for (const auto& document : tree->documents()) {
    if (const Value value(fields::Cursor(tree, document)); value.present())
      documents.push_back(value);
  }
  return documents;
}

std::string nameOfFile(const std::string& path) { return path == "-" ? "standard input" : path; }

std::string readWholeFile(const std::string& path) {
  const std::string name = nameOfFile(path);
  if (std::error_code ignored; std::filesystem::is_directory(path, ignored)) {
    throw InputError(printable(name) + ": is a folder; name a file");
  }
  try {
    const std::unique_ptr<Input> input = decoded(openFile(path));
    while (input->readMore()) {
      if (input->buffered().size() > limits::wholeFileBytes)
        throw UnreadableInput{"is larger than 32 MiB"};
    }
    if (input->cutShort()) throw UnreadableInput{"is cut off"};
    return std::string(input->buffered());
  } catch (const UnreadableInput& error) {
    throw InputError(printable(name + ": " + error.cause));
  }
}

std::vector<Value> readDocuments(const std::string& path) {
  return parseDocuments(nameOfFile(path), readWholeFile(path));
}

}  // namespace podproof::kube
