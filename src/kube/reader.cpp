#include "kube/reader.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <filesystem>
#include <utility>

#include "kube/folders.hpp"
#include "kube/streams.hpp"
#include "support/error.hpp"
#include "support/text.hpp"

namespace podproof::kube {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t sniffedBytes = 4096;

bool contains(std::string_view text, std::string_view part) { return text.find(part) != npos; }

/// With or without its header: "web   1/1   Running   0   4s".
bool isTableRow(std::string_view line) {
  const std::vector<std::string> words = split(line, ' ');
  if (words.size() < 3 || contains(line, ": ") || line.starts_with('#')) return false;
  return std::ranges::any_of(words, [](std::string_view word) {
    return word == "NAME" || (word.size() >= 3 && contains(word, "/") &&
                              word.find_first_not_of("0123456789/") == npos);
  });
}

/// Names what people pass by mistake. Empty if `start` may be YAML.
std::string explainForeign(std::string_view start) {
  if (start.starts_with("\xFD"
                        "7zXZ") ||
      start.starts_with("PK\x03\x04") || start.starts_with("\x28\xB5\x2F\xFD") ||
      start.starts_with("BZh9") || (start.size() > 262 && start.substr(257, 5) == "ustar")) {
    return "this is an archive; unpack it and name the folder (only gzip is read directly)";
  }
  if (start.find('\0') != npos) return "this is binary data, not JSON or YAML in UTF-8 or UTF-16";
  const std::string_view line = start.substr(0, start.find('\n'));
  if (line.starts_with("```") || line.starts_with("//") || line.starts_with("$ ")) {
    return "this line is Markdown, a comment or a command, not JSON or YAML; remove it";
  }
  if (line.size() > 1 && contains(line.substr(0, line.size() - 1), "\r"))
    return "lines end with a bare CR; change them to LF";
  const char* form = isTableRow(line)             ? "kubectl's table output"
                     : line.starts_with("Name: ") ? "the output of `kubectl describe`"
                                                  : nullptr;
  if (form == nullptr) return {};
  return fmt::format("this is {}, which lacks most of a pod's status; {}", form, useKubectlInstead);
}

/// A guess, for a file in a folder whose name says nothing.
bool seemsToHoldObjects(Input& input) {
  const std::string_view start = input.peek(sniffedBytes);
  return contains(start, "\"apiVersion\"") || contains(start, "apiVersion: ") ||
         contains(start, "\"metadata\"") || contains(start, "\"auditID\"");
}

void readText(Input& input, Documents& documents) {
  input.skip(byteOrderMark);
  // Only whole blank lines go: in YAML the indentation of the first line matters.
  std::uint64_t line = 1;
  std::size_t first = 0;
  while (first < sniffedBytes && input.peek(first + 1).size() > first) {
    const char c = input.buffered()[first];
    if (c == '{' || c == '[') return readJsonStream(input, line, documents);
    if (c != ' ' && c != '\t' && c != '\r' && c != '\n') break;
    ++first;
    if (c == '\n') {
      input.consume(std::exchange(first, 0));
      ++line;
    }
  }
  while (!contains(input.buffered(), "\n") && input.buffered().size() < sniffedBytes &&
         input.readMore()) {
  }
  const std::string cause = explainForeign(input.buffered().substr(0, sniffedBytes));
  if (!cause.empty()) documents.refuse(line, cause);
  readYamlStream(input, line, documents);
}

template <class Open>
void readSource(const std::string& name, Documents& documents, bool guessing, Open open) {
  documents.beginFile(name);
  try {
    const std::unique_ptr<Input> input = decoded(open());
    if (!guessing || seemsToHoldObjects(*input)) readText(*input, documents);
  } catch (const UnreadableInput& error) {
    documents.refuse(0, error.cause);
  }
}

void readFolder(const std::string& folder, Documents& documents) {
  std::uint64_t withoutPods = 0;
  for (const std::string& file : filesBelow(folder)) {
    const std::uint64_t podsBefore = documents.podEvents();
    // A container's log in a dump, where an operator may have printed pods.
    if (fs::path(file).filename() == "logs.txt") continue;
    const bool guessing = !hasDataExtension(file);
    try {
      readSource(file, documents, guessing, [&] { return openFile(file); });
    } catch (const InputError&) {
      // A must-gather is full of container logs, which owe us no syntax.
      if (!guessing || documents.podEvents() > podsBefore) throw;
    }
    if (documents.podEvents() == podsBefore) ++withoutPods;
  }
  if (withoutPods > 0) {
    documents.addNotice(fmt::format("{}: passed over {} without pods", printable(folder),
                                    counted(withoutPods, "file")));
  }
}

ObjectHandler withoutObject(const EventHandler& handle) {
  return [&handle](const Event& event, const TapeCursor&) { handle(event); };
}

}  // namespace

ReadSummary readEvents(const std::vector<std::string>& paths, const EventHandler& handle) {
  return readObjects(paths, withoutObject(handle));
}

ReadSummary readObjects(const std::vector<std::string>& paths, const ObjectHandler& handle) {
  Documents documents(handle);
  std::vector<std::string> names;
  for (const std::string& path : paths) {
    const std::string& name = names.emplace_back(path == "-" ? "<stdin>" : path);
    if (std::error_code unreadable; path != "-" && fs::is_directory(path, unreadable)) {
      readFolder(path, documents);
      continue;
    }
    const std::uint64_t podsBefore = documents.podEvents();
    readSource(name, documents, false, [&] { return openFile(path); });
    if (documents.podEvents() == podsBefore) documents.addNotice(printable(name) + ": no pods");
  }
  return documents.finish(join(names, ", "));
}

ReadSummary readEventsFromBytes(const std::string& name, std::string_view bytes,
                                const EventHandler& handle) {
  Documents documents(withoutObject(handle));
  readSource(name, documents, false, [&] { return openBytes(bytes); });
  return documents.finish(name);
}

}  // namespace podproof::kube
