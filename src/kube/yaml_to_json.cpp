#include "kube/yaml_to_json.hpp"

#include <fmt/core.h>
#include <yaml-cpp/eventhandler.h>
#include <yaml-cpp/exceptions.h>
#include <yaml-cpp/parser.h>

#include <algorithm>
#include <map>
#include <sstream>
#include <utility>
#include <vector>

#include "kube/limits.hpp"
#include "support/text.hpp"

namespace podproof::kube {
namespace {

YamlFault faultAt(const YAML::Mark& mark, const std::string& cause) {
  return {static_cast<std::uint64_t>(std::max(mark.line, 0)), "invalid YAML: " + cause};
}

YamlFault tooDeep(std::uint64_t line) {
  return {line,
          fmt::format("this document is nested deeper than {} levels, which is the limit",
                      limits::nesting),
          true};
}

// yaml-cpp reads all of an open bracket's content before it reports anything, which takes seconds
// and gigabytes for a file of brackets. This count is blind to quotes, so it is generous.
void refuseBracketFlood(std::string_view yaml) {
  constexpr std::size_t flood = 100 * limits::nesting;
  std::size_t open = 0;
  std::uint64_t line = 0;
  for (const char c : yaml) {
    if (c == '\n') ++line;
    if ((c == ']' || c == '}') && open > 0) --open;
    if ((c == '[' || c == '{') && ++open > flood) throw tooDeep(line);
  }
}

class JsonWriter final : public YAML::EventHandler {
 public:
  explicit JsonWriter(std::string& json) : json_(json) {}

  void OnDocumentStart(const YAML::Mark& mark) override {
    if (std::exchange(begun_, true)) throw faultAt(mark, "unexpected text after the document");
  }
  void OnDocumentEnd() override {}

  void OnNull(const YAML::Mark& mark, YAML::anchor_t anchor) override {
    const std::size_t start = beginValue(mark);
    json_ += expectsKey() ? "\"null\"" : "null";
    endValue(start, anchor);
  }

  void OnScalar(const YAML::Mark& mark, const std::string& tag, YAML::anchor_t anchor,
                const std::string& value) override {
    const std::size_t start = beginValue(mark);
    if (expectsKey() && value == "<<" && tag == "?") open_.back().merging = true;
    json_ += '"';
    for (const char c : value) {
      if (c == '"' || c == '\\' || static_cast<unsigned char>(c) < ' ') {
        json_ += fmt::format("\\u{:04x}", static_cast<int>(c));
      } else {
        json_ += c;
      }
    }
    json_ += '"';
    endValue(start, anchor);
  }

  void OnAlias(const YAML::Mark& mark, YAML::anchor_t anchor) override {
    const auto found = anchors_.find(anchor);
    if (found == anchors_.end()) throw faultAt(mark, "an alias stands inside its own anchor");
    const std::size_t start = beginValue(mark);
    charge(found->second.size());
    json_ += found->second;
    endValue(start, YAML::NullAnchor);
  }

  void OnSequenceStart(const YAML::Mark& mark, const std::string&, YAML::anchor_t anchor,
                       YAML::EmitterStyle::value) override {
    open(mark, anchor, false);
  }
  void OnMapStart(const YAML::Mark& mark, const std::string&, YAML::anchor_t anchor,
                  YAML::EmitterStyle::value) override {
    open(mark, anchor, true);
  }
  void OnSequenceEnd() override { close(']'); }
  void OnMapEnd() override { close('}'); }

 private:
  struct Collection {
    bool isMap;
    std::size_t start;
    YAML::anchor_t anchor;
    std::size_t values = 0;
    /// The value being written is that of the key "<<".
    bool merging = false;
  };

  bool expectsKey() const {
    return !open_.empty() && open_.back().isMap && open_.back().values % 2 == 0;
  }

  void charge(std::size_t bytes) {
    copied_ += bytes;
    if (copied_ <= limits::yamlAliasBytes) return;
    throw YamlFault{line_,
                    fmt::format("YAML aliases expand to more than {} MiB, which is the limit",
                                limits::yamlAliasBytes / limits::mebibyte),
                    true};
  }

  std::size_t beginValue(const YAML::Mark& mark) {
    if (!open_.empty() && open_.back().values > 0) {
      json_ += open_.back().isMap && !expectsKey() ? ':' : ',';
    }
    // Indented, so that no inner value can be taken for the next document.
    for (; static_cast<std::int64_t>(line_) < mark.line; ++line_) json_ += "\n ";
    return json_.size();
  }

  void endValue(std::size_t start, YAML::anchor_t anchor) {
    if (anchor != YAML::NullAnchor) {
      charge(json_.size() - start);
      std::erase(anchors_[anchor] = json_.substr(start), '\n');
    }
    if (open_.empty()) return;
    Collection& parent = open_.back();
    if (++parent.values % 2 == 0 && parent.merging) merge(parent, start);
  }

  // Moves the members of the value of "<<" to the front of the map, where its own override them.
  void merge(Collection& map, std::size_t valueStart) {
    map.merging = false;
    if (json_[valueStart] != '{') {
      throw YamlFault{line_, "a YAML merge key (<<) is supported only with a single map"};
    }
    charge(json_.size() - map.start);
    const std::string members = json_.substr(valueStart + 1, json_.size() - valueStart - 2);
    json_.resize(valueStart);
    json_ += "null";
    if (!members.empty()) json_.insert(map.start + 1, members + ",");
  }

  void open(const YAML::Mark& mark, YAML::anchor_t anchor, bool isMap) {
    if (expectsKey()) throw faultAt(mark, "a key must be a plain value");
    const std::size_t start = beginValue(mark);
    if (open_.size() == limits::nesting) throw tooDeep(line_);
    open_.push_back({isMap, start, anchor});
    json_ += isMap ? '{' : '[';
  }

  void close(char bracket) {
    const Collection closed = open_.back();
    open_.pop_back();
    json_ += bracket;
    endValue(closed.start, closed.anchor);
  }

  std::string& json_;
  std::vector<Collection> open_;
  std::map<YAML::anchor_t, std::string> anchors_;
  std::size_t copied_ = 0;
  std::uint64_t line_ = 0;
  bool begun_ = false;
};

}  // namespace

Translation yamlToJson(const std::string& yaml) {
  Translation result;
  try {
    refuseBracketFlood(yaml);
    std::istringstream text(yaml);
    YAML::Parser parser(text);
    JsonWriter writer(result.json);
    while (parser.HandleNextDocument(writer)) {
    }
  } catch (const YAML::Exception& error) {
    result.fault = faultAt(error.mark, printable(error.msg.substr(0, 200)));
  } catch (const YamlFault& fault) {
    result.fault = fault;
  }
  return result;
}

}  // namespace podproof::kube
