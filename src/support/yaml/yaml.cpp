#include "support/yaml/yaml.hpp"

#include <yaml-cpp/eventhandler.h>
#include <yaml-cpp/exceptions.h>
#include <yaml-cpp/node/node.h>
#include <yaml-cpp/parser.h>

#include <algorithm>
#include <charconv>
#include <cstdio>
#include <map>
#include <set>
#include <sstream>
#include <utility>

namespace podproof::yaml {
namespace {

using fields::Fault;
using fields::Kind;
using fields::Node;
using fields::Tree;

constexpr auto npos = std::string::npos;

int lineOf(const YAML::Mark& mark) { return std::max(mark.line, 0) + 1; }

class Loader final : public YAML::EventHandler {
 public:
  explicit Loader(Tree& tree) : tree_(tree) {}

  void OnDocumentStart(const YAML::Mark& mark) override {
    // yaml-cpp 0.7 reads a stray comma as empty documents without end.
    if (mark.pos == std::exchange(start_, mark.pos))
      throw Fault{lineOf(mark), "unexpected character"};
  }
  void OnDocumentEnd() override {}

  void OnNull(const YAML::Mark& mark, YAML::anchor_t anchor) override {
    add(Kind::null, mark, anchor);
  }
  void OnScalar(const YAML::Mark& mark, const std::string& tag, YAML::anchor_t anchor,
                const std::string& text) override {
    const bool merges = tree_.expectsKey() && text == "<<" && tag != "!";  // "!": in quotes
    isScenario_ |= tree_.expectsKey() && text == "podproofScenario";
    add(Kind::string, mark, anchor, text, tag == "?");
    if (merges) tree_.innermost().members.back().merges = true;
  }
  void OnAlias(const YAML::Mark& mark, YAML::anchor_t anchor) override {
    const Node& node = *anchors_.at(anchor);
    if (node.open) throw Fault{lineOf(mark), "an alias stands inside its own anchor"};
    if (tree_.expectsKey()) charge(node.text, lineOf(mark));
    tree_.attach(node, lineOf(mark));
  }
  void OnSequenceStart(const YAML::Mark& mark, const std::string&, YAML::anchor_t anchor,
                       YAML::EmitterStyle::value) override {
    add(Kind::list, mark, anchor);
  }
  void OnMapStart(const YAML::Mark& mark, const std::string&, YAML::anchor_t anchor,
                  YAML::EmitterStyle::value) override {
    add(Kind::map, mark, anchor);
  }
  void OnSequenceEnd() override { tree_.close(); }
  void OnMapEnd() override {
    std::vector<Node::Member>& members = tree_.innermost().members;
    if (std::ranges::any_of(members, &Node::Member::merges)) members = merged(members);
    tree_.close();
  }

 private:
  void add(Kind kind, const YAML::Mark& mark, YAML::anchor_t anchor, const std::string& text = {},
           bool unquoted = false) {
    const Node& node = tree_.add(kind, lineOf(mark), text, unquoted);
    if (anchor != YAML::NullAnchor) anchors_[anchor] = &node;
  }

  void charge(const std::string& key, int line) {
    copied_ += key.size() + sizeof(void*);
    if (copied_ > mostCopiedBytes) throw Fault{line, tooManyCopies, true};
  }

  /// As to kubectl, what is written later wins, be it a key or a `<<`. In a list of maps the first
  /// wins.
  std::vector<Node::Member> merged(const std::vector<Node::Member>& members) {
    std::vector<Node::Member> all;
    std::set<std::string_view> own;
    std::set<std::string_view> taken;
    for (const Node::Member& member : members) {
      if (isScenario_) own.insert(member.key);
    }
    const auto take = [&](const Node& map, int line) {
      charge({}, line);
      if (map.kind != Kind::map) return;
      for (std::size_t i = map.members.size(); i-- > 0;) {
        const Node::Member& member = map.members[i];
        charge(member.key, line);
        if (!own.contains(member.key) && !taken.contains(member.key)) all.push_back(member);
      }
      // Only now, so that a key that one map repeats stays repeated.
      for (const Node::Member& member : map.members) {
        if (!own.contains(member.key)) taken.insert(member.key);
      }
    };
    for (std::size_t i = members.size(); i-- > 0;) {
      const Node::Member& member = members[i];
      if (!member.merges) {
        own.insert(member.key);
        if (!taken.contains(member.key)) all.push_back(member);
      } else if (member.value->kind == Kind::list) {
        for (const Node::Member& item : member.value->members) take(*item.value, member.line);
      } else {
        take(*member.value, member.line);
      }
    }
    std::ranges::reverse(all);
    return all;
  }

  Tree& tree_;
  std::map<YAML::anchor_t, const Node*> anchors_;
  std::size_t copied_ = 0;
  int start_ = -1;
  /// There a map's own key wins wherever it stands, as YAML defines it.
  bool isScenario_ = false;
};

// yaml-cpp reads all of an open bracket's content before it reports anything, which takes seconds
// and gigabytes for a file of brackets. This count is blind to quotes, so it is generous.
void refuseBracketFlood(std::string_view text) {
  constexpr std::size_t flood = 100'000;
  std::size_t open = 0;
  int line = 1;
  for (const char c : text) {
    if (c == '\n') ++line;
    if ((c == ']' || c == '}') && open > 0) --open;
    if ((c == '[' || c == '{') && ++open > flood) throw Fault{line, tooDeep, true};
  }
}

/// Of a syntax error, for which yaml-cpp's own words say little.
const char* likelyCause(const std::string& text) {
  constexpr std::pair<const char*, const char*> causes[] = {
      {"\n```", "; remove the Markdown fence (```)"},
      {"\n\t", "; YAML is indented with spaces, not tabs"},
      {"\u00a0", "; it has a no-break space (U+00A0), which is not a space to YAML"},
      {"{{", "; if it is a template, render it first"},
      {"// ", "; a comment starts with #, not //"}};
  const std::string lines = "\n" + text;
  for (const auto& [sign, cause] : causes) {
    if (lines.find(sign) != npos) return cause;
  }
  return "";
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
  for (std::size_t at = json.find('\\'); at != npos; at = json.find('\\', at + 2)) {
    if (unit(at) >> 10U != 0x36 || unit(at + 6) >> 10U != 0x37) continue;
    char escape[11];
    std::snprintf(escape, sizeof escape, "\\U%08x",
                  0x10000 + ((unit(at) & 0x3FFU) << 10U) + (unit(at + 6) & 0x3FFU));
    json.replace(at, 12, escape);
  }
}

}  // namespace

std::shared_ptr<Tree> parse(const std::string& file, const std::string& text) {
  auto tree = std::make_shared<Tree>(file);
  try {
    refuseBracketFlood(text);
    std::istringstream stream(text);
    Loader loader(*tree);
    for (YAML::Parser parser(stream); parser.HandleNextDocument(loader);) continue;
  } catch (const YAML::Exception& error) {
    const bool deep = error.msg == YAML::ErrorMsg::BAD_FILE;
    tree->fault = {lineOf(error.mark),
                   deep ? tooDeep : error.msg.substr(0, 200) + likelyCause(text), deep};
  } catch (const Fault& fault) {
    tree->fault = fault;
  }
  return tree;
}

std::shared_ptr<Tree> parseFile(const std::string& file, std::string text) {
  // Files that were joined have a byte-order mark at the start of each part.
  for (std::size_t at = 0; (at = text.find("\xEF\xBB\xBF", at)) != npos;) text.erase(at, 3);
  if (text.find('\n') == npos) std::ranges::replace(text, '\r', '\n');
  if (const std::size_t first = text.find_first_not_of(" \t\r\n");
      first != npos && (text[first] == '{' || text[first] == '[')) {
    if (auto tree = fields::parseJsonFile(file, text); !tree->fault) return tree;
    // JSON with comments, trailing commas or `---` is still YAML.
    joinSurrogates(text);
    std::ranges::replace(text, '\t', ' ');
  }
  return parse(file, text);
}

}  // namespace podproof::yaml
