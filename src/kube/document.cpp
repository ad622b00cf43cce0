#include "kube/document.hpp"

#include <fmt/core.h>
#include <yaml-cpp/eventhandler.h>
#include <yaml-cpp/yaml.h>

#include <algorithm>
#include <charconv>
#include <filesystem>
#include <set>
#include <sstream>
#include <utility>

#include "kube/input.hpp"
#include "support/text.hpp"

namespace podproof::kube {
namespace {

constexpr std::size_t mostBytes = std::size_t{32} << 20U;
constexpr std::size_t mostMerges = 100;

/// The map itself, then the maps that it merges, nearest first.
std::vector<YAML::Node> withMerged(const Value& value, const YAML::Node& map) {
  std::vector<YAML::Node> maps{map};
  for (std::size_t next = 0; next < maps.size(); ++next) {
    if (maps.size() > mostMerges) value.fail(fmt::format("merges more than {} maps", mostMerges));
    const YAML::Node merged = std::as_const(maps[next])["<<"];
    if (!merged) continue;
    if (merged.IsMap()) maps.push_back(merged);
    for (std::size_t i = 0; merged.IsSequence() && i < merged.size(); ++i) {
      if (merged[i].IsMap()) maps.push_back(merged[i]);
    }
  }
  return maps;
}

/// JSON writes characters beyond U+FFFF as two escapes, which YAML does not know.
void joinSurrogates(std::string& json) {
  const auto unit = [&](std::size_t at) {
    unsigned value = 0;
    if (at + 6 <= json.size() && json.compare(at, 2, "\\u") == 0) {
      std::from_chars(&json[at + 2], &json[at + 6], value, 16);
    }
    return value;
  };
  for (std::size_t at = json.find('\\'); at != std::string::npos; at = json.find('\\', at + 2)) {
    if (unit(at) >> 10U != 0x36 || unit(at + 6) >> 10U != 0x37) continue;
    json.replace(
        at, 12,
        fmt::format("\\U{:08x}", 0x10000 + ((unit(at) & 0x3FFU) << 10U) + (unit(at + 6) & 0x3FFU)));
  }
}

/// Of a syntax error, for which yaml-cpp's own words say little.
std::string_view likelyCause(const std::string& text) {
  constexpr std::pair<const char*, const char*> causes[] = {
      {"\n```", "; remove the Markdown fence (```)"},
      {"\n\t", "; YAML is indented with spaces, not tabs"},
      {"\u00a0", "; it has a no-break space (U+00A0), which is not a space to YAML"},
      {"{{", "; if it is a template, render it first"},
      {"// ", "; a comment starts with #, not //"}};
  const std::string lines = "\n" + text;
  for (const auto& [sign, cause] : causes) {
    if (lines.find(sign) != std::string::npos) return cause;
  }
  return "";
}

}  // namespace

Value Value::child(const YAML::Node& node, std::string path) const {
  Value value = *this;
  value.node_ = std::make_shared<YAML::Node>(node);
  value.present_ = node && !node.IsNull();
  if (value.present_) value.line_ = node.Mark().line + 1;
  value.path_ = std::move(path);
  return value;
}

bool Value::isList() const { return present_ && node_->IsSequence(); }
bool Value::isMap() const { return present_ && node_->IsMap(); }

Value Value::operator[](const std::string& key) const {
  const std::string path = path_.empty() ? key : path_ + "." + key;
  if (!present_) return child(YAML::Node(), path);
  if (!isMap()) fail("expected a map of fields");
  for (const YAML::Node& map : withMerged(*this, *node_)) {
    std::optional<Value> found;
    for (const auto& member : map) {
      if (member.first.Scalar() != key) continue;
      if (found) child(member.first, path).fail("is given twice");
      found = child(member.second, path);
    }
    if (found) return *found;
  }
  return child(YAML::Node(), path);
}

Value Value::required() const {
  if (!present_) fail("is missing");
  return *this;
}

std::vector<std::string> Value::keys() const {
  if (!present_) return {};
  if (!isMap()) fail("expected a map of fields");
  std::set<std::string> keys;
  for (const YAML::Node& map : withMerged(*this, *node_)) {
    for (const auto& member : map) keys.insert(member.first.Scalar());
  }
  keys.erase("<<");
  return {keys.begin(), keys.end()};
}

std::vector<Value> Value::items() const {
  if (!present_) return {};
  if (!isList()) fail("expected a list");
  std::vector<Value> items;
  for (const YAML::Node& item : *node_)
    items.push_back(child(item, fmt::format("{}[{}]", path_, items.size())));
  return items;
}

std::string Value::text(const std::string& fallback) const {
  if (!present_) return fallback;
  if (!node_->IsScalar()) fail("expected a single value");
  return node_->Scalar();
}

bool Value::flag(bool fallback) const {
  bool value = fallback;
  if (present_ && !YAML::convert<bool>::decode(*node_, value)) fail("expected true or false");
  return value;
}

std::optional<int> Value::integer(int least, int most) const {
  if (!present_) return {};
  int value = 0;
  if (!YAML::convert<int>::decode(*node_, value) || value < least || value > most) {
    fail(fmt::format("expected a whole number from {} to {}, not '{}'", least, most,
                     printable(text())));
  }
  return value;
}

void Value::allowOnly(const std::vector<std::string>& allowed) const {
  for (const std::string& key : keys()) {
    if (std::ranges::count(allowed, key) == 0)
      within((*this)[key].place(), [&] { throwUnknown("field", key, allowed); });
  }
}

std::string Value::place() const {
  return printable(fmt::format("{}:{}{}", file_, line_, path_.empty() ? "" : ": " + path_));
}

void Value::fail(const std::string& cause) const { throw InputError(place() + ": " + cause); }

std::vector<Value> parseDocuments(const std::string& name, std::string text) {
  // Files that were joined have a mark at the start of each part.
  for (std::size_t at = 0; (at = text.find(byteOrderMark, at)) != std::string::npos;) {
    text.erase(at, byteOrderMark.size());
  }
  if (text.find('\n') == std::string::npos) std::ranges::replace(text, '\r', '\n');
  if (const std::size_t first = text.find_first_not_of(" \t\r\n");
      first != std::string::npos && (text[first] == '{' || text[first] == '[')) {
    joinSurrogates(text);
    std::ranges::replace(text, '\t', ' ');
  }

  Value root;
  root.file_ = name;
  std::vector<Value> documents;
  try {
    // yaml-cpp 0.7 reads a stray comma as empty documents without end, so they are counted first.
    struct Ignore : YAML::EventHandler {
      void OnDocumentStart(const YAML::Mark& mark) override {
        if (mark.pos == std::exchange(last, mark.pos))
          throw YAML::ParserException(mark, "unexpected character");
      }
      void OnDocumentEnd() override {}
      void OnNull(const YAML::Mark&, YAML::anchor_t) override {}
      void OnAlias(const YAML::Mark&, YAML::anchor_t) override {}
      void OnScalar(const YAML::Mark&, const std::string&, YAML::anchor_t,
                    const std::string&) override {}
      void OnSequenceStart(const YAML::Mark&, const std::string&, YAML::anchor_t,
                           YAML::EmitterStyle::value) override {}
      void OnSequenceEnd() override {}
      void OnMapStart(const YAML::Mark&, const std::string&, YAML::anchor_t,
                      YAML::EmitterStyle::value) override {}
      void OnMapEnd() override {}
      int last = -1;
    } ignore;
    std::istringstream stream(text);
    for (YAML::Parser parser(stream); parser.HandleNextDocument(ignore);) continue;

    for (const YAML::Node& document : YAML::LoadAll(text)) {
      if (!document.IsNull()) documents.push_back(root.child(document, ""));
    }
  } catch (const YAML::Exception& error) {
    throw InputError(printable(
        fmt::format("{}:{}: not valid YAML or JSON: {}{}", name, std::max(error.mark.line, 0) + 1,
                    error.msg == "bad file" ? "nested too deeply" : error.msg, likelyCause(text))));
  }
  return documents;
}

std::vector<Value> readDocuments(const std::string& path) {
  const std::string name = path == "-" ? "standard input" : path;
  if (std::error_code ignored; std::filesystem::is_directory(path, ignored)) {
    throw InputError(printable(name) + ": is a folder; name a file");
  }
  try {
    const std::unique_ptr<Input> input = decoded(openFile(path));
    while (input->readMore()) {
      if (input->buffered().size() > mostBytes) throw UnreadableInput{"is larger than 32 MiB"};
    }
    if (input->cutShort()) throw UnreadableInput{"is cut off"};
    return parseDocuments(name, std::string(input->buffered()));
  } catch (const UnreadableInput& error) {
    throw InputError(printable(name + ": " + error.cause));
  }
}

}  // namespace podproof::kube
