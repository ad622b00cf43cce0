#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

/// The user's own rules about Pods, in CEL.
namespace podproof::cel {

struct Program;
struct Document;

/// A field that a rule can read.
struct Read {
  /// From the Pod's top, with no indices or map keys: "status.containerStatuses.ready". It is empty
  /// for the whole Pod.
  std::string path;
  enum class Use {
    presence,   ///< Tested by has(), or passed through on the way to a child.
    size,       ///< Counted or iterated.
    emptiness,  ///< A number that is compared with 0, or a string with ''.
    sameness,   ///< Tested for being equal to a field of the same name.
    ranges,     ///< Compared with other literals.
    value       ///< For an object or a list, that means everything below it.
  } use;

  auto operator<=>(const Read&) const = default;  // NOLINT(modernize-use-nullptr)
};

struct Rule {
  std::string name, text, message;
  bool usesOldSelf = false;
  std::vector<Read> reads;            ///< Sorted. It may name more than is read, but never less.
  std::vector<std::int64_t> numbers;  ///< The rule's literals
  std::vector<std::string> strings;
  std::string place;  ///< Of its name in its file, for messages
  std::shared_ptr<const Program> program;
};

/// These throw InputError. A rule's name is safe to print; its text and its message are not.
std::vector<Rule> readRules(const std::string& path);
std::vector<Rule> parseRules(const std::string& name, const std::string& text);

/// With one space for each run of blanks and line breaks.
std::string oneLine(std::string text);

/// A whole Pod, as rules see it.
class Pod {
 public:
  /// Throws InputError if the text is not a JSON object.
  explicit Pod(std::string_view json);
  explicit Pod(std::shared_ptr<const Document> document) : document_(std::move(document)) {}

  const Document& document() const { return *document_; }

 private:
  std::shared_ptr<const Document> document_;
};

struct Verdict {
  bool holds = true;
  std::string error;  ///< Why the rule has no value, which counts as broken.
};

/// Thread-safe. A rule that uses oldSelf holds where there is none.
Verdict judge(const Rule& rule, const Pod& self, const Pod* oldSelf);

}  // namespace podproof::cel
