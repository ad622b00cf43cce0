// simdjson's own streaming is not used: it waits for a whole batch, so it cannot follow a pipe,
// it holds a whole List in memory, and its errors have no place.
#include <fmt/core.h>

#include <algorithm>

#include "kube/limits.hpp"
#include "kube/streams.hpp"
#include "support/fields/tree.hpp"
#include "support/text.hpp"

namespace podproof::kube {
namespace {

constexpr std::string_view blanks = " \t\r\n";

std::string_view trimmedEnd(std::string_view text) {
  return text.substr(0, text.find_last_not_of(blanks) + 1);
}

std::uint64_t countLines(std::string_view text) {
  std::uint64_t count = 0;
  for (auto at = text.find('\n'); at != npos; at = text.find('\n', at + 1)) ++count;
  return count;
}

bool endsWithItemsKey(std::string_view text) {
  text = trimmedEnd(text);
  if (!text.ends_with(':')) return false;
  text.remove_suffix(1);
  return trimmedEnd(text).ends_with("\"items\"");
}

/// The length of the document in front, if it is laid out as the API server or kubectl would.
std::size_t likelyLength(std::string_view text) {
  std::size_t at = text.find('\n');
  if (at == npos || trimmedEnd(text.substr(0, at)).ends_with('}')) return at;
  while (at != npos && at + 1 < text.size()) {
    if (text[at + 1] == '}') return at + 2;
    at = text.find('\n', at + 1);
  }
  return npos;
}

class JsonStream {
 public:
  JsonStream(Input& input, std::uint64_t line, Documents& documents)
      : input_(input), documents_(documents), line_(line) {}

  void read() {
    try {
      while (skipBlanks()) readTopValue();
      if (input_.cutShort()) documents_.reportTruncation(line_);
    } catch (const Truncated&) {
      documents_.reportTruncation(line_);
    } catch (const UnreadableInput& error) {
      documents_.refuse(line_ + countLines(input_.buffered()), error.cause);
    }
  }

 private:
  struct Truncated {};
  struct Extent {
    std::size_t length;
    /// It ends just before the `[` of a List's items.
    bool beforeItems;
  };
  /// Stands for the part of a List that has been read.
  static constexpr std::string_view listSoFar = R"({"items":[])";

  char front() const { return input_.buffered().front(); }

  std::string_view take(std::size_t length) {
    const std::string_view text = input_.buffered().substr(0, length);
    line_ += countLines(text);
    input_.consume(length);
    return text;
  }

  bool skipBlanks() {
    do {
      take(std::min(input_.buffered().size(), input_.buffered().find_first_not_of(blanks)));
    } while (input_.buffered().empty() ? input_.readMore() : input_.skip(byteOrderMark));
    return !input_.buffered().empty();
  }

  [[noreturn]] void refuseFront(std::string_view expected) const {
    const std::string_view text = input_.buffered().substr(0, 40);
    documents_.refuse(line_, fmt::format("invalid JSON: expected {}, found '{}'", expected,
                                         printable(text.substr(0, text.find_first_of("\r\n")))));
  }

  void readTopValue() {
    if (front() == '[') return readElements(EventType::untyped);
    if (front() == '=' && input_.skip(logStart)) {
      line_ += skipLog(input_);
      return;
    }
    if (front() != '{') refuseFront("the '{' of the next document");
    if (readByLayout()) return;
    const Extent extent = scan(0, true);
    if (!extent.beforeItems) return deliver(extent.length, EventType::untyped);

    validate(std::string(input_.buffered().substr(0, extent.length)) + "[]}");
    take(extent.length);
    readElements(EventType::listed);
    const std::size_t rest = scan(1, false).length;
    validate(std::string(listSoFar).append(input_.buffered().substr(0, rest)));
    take(rest);
  }

  // The fast way: guess the end from the line breaks, and let the parser confirm it.
  bool readByLayout() {
    if (scansBeforeNextGuess_ > 0) {
      --scansBeforeNextGuess_;
      return false;
    }
    const std::size_t length = likelyLength(input_.buffered());
    if (length > limits::jsonDocumentBytes ||
        documents_.parse(input_.buffered().substr(0, length)) != nullptr || documents_.hasItems()) {
      // A wrong guess can cost a pass over the whole buffer, so they must stay rare.
      constexpr std::size_t longestPause = 1024;
      scansBeforeNextGuess_ = pause_;
      pause_ = std::min(2 * pause_ + 1, longestPause);
      return false;
    }
    pause_ = 0;
    documents_.deliver(line_, EventType::untyped);
    take(length);
    return true;
  }

  void readElements(EventType type) {
    const auto next = [&] { return skipBlanks() ? front() : throw Truncated(); };
    take(1);
    for (bool first = true; next() != ']'; first = false) {
      if (!first && !input_.skip(",")) refuseFront("',' or ']'");
      if (const char c = next(); c == ',' || c == ']' || c == '}') refuseFront("a value");
      deliver(scan(0, false).length, type);
    }
    take(1);
  }

  /// Finds the end of the value in front by its brackets, of which `open` are already consumed.
  Extent scan(const std::size_t open, bool stopAtItems) {
    std::size_t depth = open;
    bool inString = false;
    for (std::size_t at = 0;;) {
      const std::string_view text = input_.buffered().substr(0, limits::jsonDocumentBytes);
      for (; at < text.size(); ++at) {
        const char c = text[at];
        if (inString) {
          if (c == '\\') ++at;
          inString = c != '"';
        } else if (c == '"') {
          inString = true;
        } else if (c == '{' || c == '[') {
          if (stopAtItems && depth == 1 && c == '[' && endsWithItemsKey(text.substr(0, at))) {
            return {at, true};
          }
          if (++depth > limits::nesting) {
            refuseExcess(open, at, fmt::format("nested deeper than {} levels", limits::nesting));
          }
        } else if (c == '}' || c == ']') {
          if (depth <= 1) return {at + depth, false};
          --depth;
        } else if (c == ',' && depth == 0) {
          return {at, false};
        }
      }
      if (text.size() == limits::jsonDocumentBytes) {
        refuseExcess(open, limits::mebibyte,
                     fmt::format("larger than {} MiB", text.size() / limits::mebibyte));
      }
      if (!input_.readMore()) {
        refuseEarlyFault(open, npos);
        throw Truncated();
      }
    }
  }

  [[noreturn]] void refuseExcess(std::size_t open, std::size_t length, const std::string& excess) {
    refuseEarlyFault(open, length);
    documents_.refuse(line_, "this document is " + excess + ", which is the limit");
  }

  // A lost bracket or quote makes a document seem endless. Then that is the cause to name.
  void refuseEarlyFault(std::size_t open, std::size_t length) const {
    const std::string text = std::string(open > 0 ? listSoFar : "")
                                 .append(trimmedEnd(input_.buffered().substr(0, length)));
    if (const auto fault = fields::findJsonFault(text); fault && fault->offset < text.size()) {
      refuseFault(text, *fault);
    }
    if (isBrokenLine(text)) documents_.refuse(line_, brokenLine);
  }

  /// A document that was meant to fit a line, and another that begins on the next.
  static bool isBrokenLine(std::string_view text) {
    const std::size_t end = text.find('\n');
    return end != npos && text.starts_with("{\"") && text.substr(end).starts_with("\n{\"");
  }

  [[noreturn]] void refuseFault(std::string_view text, const fields::Fault& fault) const {
    if (isBrokenLine(text) && fault.offset >= text.find('\n')) documents_.refuse(line_, brokenLine);
    // "parse error at <place>: <context> - <cause>; last read: '<input of any length>'"
    std::string_view cause = fault.cause;
    cause = cause.substr(0, std::min(cause.find("; last read"), cause.find(" parsing '")));
    if (const std::size_t dash = cause.find(" - "); dash != npos) cause.remove_prefix(dash + 3);
    documents_.refuse(line_ + countLines(text.substr(0, fault.offset)),
                      "invalid JSON: " + printable(cause));
  }

  void parse(std::string_view text) {
    if (const char* cause = documents_.parse(text)) {
      refuseFault(text, fields::findJsonFault(text).value_or(fields::Fault{0, cause}));
    }
  }

  void validate(std::string text) {
    const std::size_t length = text.size();
    text.resize(length + Input::padding);
    parse(std::string_view(text).substr(0, length));
  }

  void deliver(std::size_t length, EventType type) {
    parse(input_.buffered().substr(0, length));
    documents_.deliver(line_, type);
    take(length);
  }

  static constexpr std::string_view brokenLine =
      "invalid JSON: the line ends in the middle of a document";

  Input& input_;
  Documents& documents_;
  std::uint64_t line_;
  std::size_t scansBeforeNextGuess_ = 0;
  std::size_t pause_ = 0;
};

}  // namespace

void readJsonStream(Input& input, std::uint64_t line, Documents& documents) {
  JsonStream(input, line, documents).read();
}

}  // namespace podproof::kube
