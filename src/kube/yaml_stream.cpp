// YAML is cut by lines before yaml-cpp sees it: one parser over a whole stream never frees its
// record of indentations, and nothing would bound a document's size.
#include <fmt/core.h>

#include <algorithm>
#include <optional>

#include "kube/limits.hpp"
#include "kube/streams.hpp"
#include "support/text.hpp"
#include "support/yaml/yaml.hpp"

namespace podproof::kube {
namespace {

/// A shorter List stays whole, so that its items can share anchors.
constexpr std::size_t listPartBytes = limits::mebibyte;

bool startsWithWord(std::string_view line, std::string_view word) {
  return line.starts_with(word) && (line.size() == word.size() ||
                                    std::string_view(" \t\r\n").find(line[word.size()]) != npos);
}

/// One document as JSON on the same lines, so that only JSON needs a decoder. After a fault, the
/// part before it.
std::pair<std::string, std::optional<fields::Fault>> toJson(const std::string& text) {
  const auto tree = yaml::parse("", text);
  const auto& all = tree->documents();
  if (all.empty()) return {"", tree->fault};
  if (all.size() > 1) tree->fault = {all[1].line, "unexpected text after the document"};
  // Without aliases, a character grows to six at most.
  const std::size_t mostBytes = yaml::mostCopiedBytes + 6 * text.size();
  std::string json = fields::printJson(all[0], mostBytes);
  if (json.size() > mostBytes) return {"", fields::Fault{all[0].line, yaml::tooManyCopies, true}};
  return {std::move(json), tree->fault};
}

std::string describe(const fields::Fault& fault) {
  if (!fault.exceedsLimit) return "invalid YAML: " + printable(fault.cause);
  if (fault.cause != yaml::tooDeep) return fault.cause;
  return fmt::format("this document is nested deeper than {} levels, which is the limit",
                     limits::nesting);
}

class YamlStream {
 public:
  YamlStream(Input& input, std::uint64_t line, Documents& documents)
      : input_(input), documents_(documents), line_(line), firstLine_(line) {}

  void read() {
    try {
      for (std::string_view line = nextLine(); !line.empty(); line = nextLine(), ++line_) add(line);
    } catch (const UnreadableInput& error) {
      documents_.refuse(line_, error.cause);
    }
    const bool midLine = !text_.empty() && !text_.ends_with('\n');
    if (place_ != Place::afterItems) documents_.suspectTruncation(lastValueLine_, midLine);
    flush(midLine);
    if (input_.cutShort()) documents_.reportTruncation(line_);
  }

 private:
  enum class Place : std::uint8_t { beforeContent, inContent, inItems, afterItems };

  /// With its line break. Empty at the end.
  std::string_view nextLine() {
    input_.skip(byteOrderMark);
    std::size_t end = input_.buffered().find('\n');
    while (end == npos && input_.buffered().size() <= limits::yamlDocumentBytes) {
      const std::size_t searched = input_.buffered().size();
      if (!input_.readMore()) break;
      end = input_.buffered().find('\n', searched);
    }
    const std::string_view line = input_.buffered().substr(0, end == npos ? npos : end + 1);
    input_.consume(line.size());
    return line;
  }

  void add(std::string_view line) {
    if (line.starts_with(logStart)) {
      flush(false);
      place_ = Place::beforeContent;
      line_ += skipLog(input_);
      firstLine_ = line_ + 1;
      return;
    }
    if (startsWithWord(line, "---") || startsWithWord(line, "...")) {
      flush(false);
      place_ = Place::beforeContent;
      line.remove_prefix(3);
    } else if (place_ == Place::beforeContent && line.starts_with('%')) {
      line = "\n";
    }
    if (const auto indent = line.find_first_not_of(" \t\r\n");
        indent != npos && line[indent] != '#') {
      follow(line, indent);
    }
    text_ += line;
    if (text_.size() - itemStart_ > limits::yamlDocumentBytes) {
      documents_.refuse(place_ == Place::beforeContent ? firstLine_ : lastValueLine_,
                        fmt::format("this YAML document is larger than {} MiB, which is the limit",
                                    limits::yamlDocumentBytes / limits::mebibyte));
    }
  }

  /// Keeps track of the items of a List or a sequence, and passes on those of a long one.
  void follow(std::string_view line, std::size_t indent) {
    const bool dash = startsWithWord(line.substr(indent), "-");
    if (place_ == Place::beforeContent) {
      lastValueLine_ = line_;
      place_ = dash ? Place::inItems : Place::inContent;
      itemIndent_.reset();
      heading_ = "";
    }
    if (place_ == Place::inContent && startsWithWord(line, "items:")) {
      place_ = Place::inItems;
      heading_ = "items:\n";
    } else if (place_ == Place::inItems && dash && indent == itemIndent_.value_or(indent)) {
      if (itemIndent_ && text_.size() > listPartBytes) {
        flush(false);
        text_ = heading_;
        if (!heading_.empty()) --firstLine_;
      }
      itemIndent_ = indent;
      itemStart_ = text_.size();
      lastValueLine_ = line_;
    } else if (place_ == Place::inItems && (!itemIndent_ || indent <= *itemIndent_)) {
      place_ = Place::afterItems;
    }
  }

  void flush(bool endsMidLine) {
    const auto [json, fault] = toJson(text_);
    if (fault) {
      const std::uint64_t line = firstLine_ + fault->line - 1;
      const bool truncated = endsMidLine && !fault->exceedsLimit && line + 1 >= line_;
      if (!truncated) documents_.refuse(line, describe(*fault));
    }
    // A document that is a bare word holds no pods.
    if (const auto first = json.find_first_not_of("\n ");
        first != npos && (json[first] == '{' || json[first] == '[')) {
      readJsonStream(*openBytes(json), firstLine_, documents_);
    }
    if (fault) documents_.reportTruncation(lastValueLine_);
    text_.clear();
    itemStart_ = 0;
    firstLine_ = line_;
  }

  Input& input_;
  Documents& documents_;
  std::uint64_t line_;
  /// The lines that are not yet passed on, and the number of the first.
  std::string text_;
  std::uint64_t firstLine_;

  Place place_ = Place::beforeContent;
  /// Where the last document or item begins.
  std::uint64_t lastValueLine_ = UINT64_MAX;
  std::size_t itemStart_ = 0;
  std::optional<std::size_t> itemIndent_;
  /// What makes the remaining items a document again.
  std::string_view heading_;
};

}  // namespace

void readYamlStream(Input& input, std::uint64_t line, Documents& documents) {
  YamlStream(input, line, documents).read();
}

}  // namespace podproof::kube
