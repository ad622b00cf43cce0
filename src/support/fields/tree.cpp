#include "support/fields/tree.hpp"

#include <algorithm>
#include <nlohmann/json.hpp>

namespace podproof::fields {
namespace {

/// An iterator that shows how far nlohmann has read, since its events have no place.
struct Position {
  using iterator_category = std::input_iterator_tag;
  using value_type = char;
  using difference_type = std::ptrdiff_t;
  using pointer = const char*;
  using reference = char;

  char operator*() const { return **at; }
  Position& operator++() { return ++*at, *this; }
  bool operator==(const Position& other) const { return *at == *other.at; }

  const char** at;
};

// The names are those of nlohmann's SAX interface.
struct JsonReader {
  bool null() { return add(Kind::null); }
  bool boolean(bool truth) { return add(Kind::boolean, truth ? "true" : "false"); }
  bool number_integer(std::int64_t number) { return add(Kind::number, std::to_string(number)); }
  bool number_unsigned(std::uint64_t number) { return add(Kind::number, std::to_string(number)); }
  bool number_float(double, std::string text) {
    // nlohmann has put in the decimal point of the locale.
    std::ranges::replace(text, ',', '.');
    return add(Kind::number, text);
  }
  bool string(const std::string& text) { return add(Kind::string, text); }
  bool key(const std::string& text) { return add(Kind::string, text); }
  static bool binary(nlohmann::json::binary_t&) { return false; }
  bool start_object(std::size_t) { return add(Kind::map); }
  bool start_array(std::size_t) { return add(Kind::list); }
  bool end_object() { return end_array(); }
  bool end_array() {
    if (builds) tree.close();
    return true;
  }
  bool parse_error(std::size_t bytesRead, const std::string&, const std::exception& error) {
    const std::string message = error.what();  // "[json.exception.KIND] cause"
    tree.fault = {line, message.substr(message.find(' ') + 1), false, bytesRead - 1};
    return false;
  }

  bool add(Kind kind, std::string text = {}) {
    // The last character read may be the one after a number.
    for (; line > 0 && counted + 1 < at; ++counted) line += *counted == '\n' ? 1 : 0;
    if (builds) tree.add(kind, line, std::move(text));
    return true;
  }
  bool readValue(bool toTheEnd) {
    return nlohmann::json::sax_parse(Position{&at}, Position{&end}, this,
                                     nlohmann::json::input_format_t::json, toTheEnd);
  }

  Tree& tree;
  const char* at;
  const char* end;
  int line = 0;
  bool builds = true;
  const char* counted = at;
};

void printString(std::string_view text, std::string& json) {
  json += '"';
  for (const char c : text) {
    if (c == '"' || c == '\\') json += '\\';
    if (static_cast<unsigned char>(c) >= ' ') {
      json += c;
    } else {
      json.append(c < 16 ? "\\u000" : "\\u001") += "0123456789abcdef"[c % 16];
    }
  }
  json += '"';
}

}  // namespace

const Node& Tree::add(Kind kind, int line, std::string text, bool unquoted) {
  Node& node = nodes_.emplace_back(Node{kind, kind >= Kind::list, unquoted, std::move(text)});
  attach(node, line);
  if (node.open) open_.push_back(&node);
  return node;
}

void Tree::attach(const Node& node, int line) {
  std::vector<Node::Member>& members = innermost().members;
  if (expectsKey()) {
    members.push_back({node.text, line});
  } else if (innermost().kind == Kind::map) {
    members.back().value = &node;
  } else {
    members.push_back({.line = line, .value = &node});
  }
}

void Tree::close() {
  innermost().open = false;
  open_.pop_back();
}

bool Tree::expectsKey() const {
  const Node& node = *open_.back();
  return node.kind == Kind::map && (node.members.empty() || node.members.back().value != nullptr);
}

std::shared_ptr<Tree> parseJson(std::string_view text) {
  auto tree = std::make_shared<Tree>();
  JsonReader{*tree, text.data(), text.data() + text.size()}.readValue(true);
  return tree;
}

std::optional<Fault> findJsonFault(std::string_view text) {
  Tree tree;
  JsonReader{tree, text.data(), text.data() + text.size(), 0, false}.readValue(true);
  return tree.fault;
}

std::shared_ptr<Tree> parseJsonFile(const std::string& file, std::string_view text) {
  auto tree = std::make_shared<Tree>(file);
  JsonReader reader{*tree, text.data(), text.data() + text.find_last_not_of(" \t\r\n") + 1, 1};
  while (reader.readValue(false) && reader.at != reader.end) continue;
  return tree;
}

// Without recursion, because aliases can nest to any depth.
std::string printJson(const Node::Member& top, std::size_t mostBytes) {
  std::string json;
  std::vector<std::pair<const Node*, std::size_t>> inside;
  int line = 1;
  for (const Node::Member* next = &top; next->value != nullptr && json.size() <= mostBytes;) {
    // Indented, so that no inner value can be taken for the next document of a stream.
    for (; line < next->line; ++line) json += "\n ";
    if (!inside.empty() && inside.back().first->kind == Kind::map) {
      printString(next->key, json);
      json += ':';
    }
    if (const Node& node = *next->value; node.kind >= Kind::list) {
      json += node.kind == Kind::map ? '{' : '[';
      inside.emplace_back(&node, 0);
    } else if (node.kind == Kind::string) {
      printString(node.text, json);
    } else {
      json += node.kind == Kind::null ? "null" : node.text;
    }
    while (!inside.empty() && inside.back().second == inside.back().first->members.size()) {
      if (inside.back().first->open) return json;
      json += inside.back().first->kind == Kind::map ? '}' : ']';
      inside.pop_back();
    }
    if (inside.empty()) break;
    auto& [node, printed] = inside.back();
    if (printed > 0) json += ',';
    next = &node->members[printed++];
  }
  return json;
}

Cursor Cursor::member(std::string_view key) const {
  const Node::Member* found = nullptr;
  int count = 0;
  for (std::size_t i = 0; is(Kind::map) && i < size(); ++i) {
    if (node_->members[i].key != key) continue;
    found = &node_->members[i];
    ++count;
  }
  Cursor cursor = found ? child(*found) : child({std::string(key), line_});
  cursor.repeated_ = count > 1;
  return cursor;
}

Cursor Cursor::child(const Node::Member& member) const {
  return {tree_, member, path_.empty() ? member.key : path_ + "." + member.key};
}

Cursor Cursor::item(std::size_t index) const {
  return {tree_, node_->members[index], path_ + "[" + std::to_string(index) + "]"};
}

std::string Cursor::place() const {
  std::string place = tree_ ? tree_->file : "";
  if (line_ > 0) place += ":" + std::to_string(line_);
  return place + (place.empty() || path_.empty() ? "" : ": ") + path_;
}

}  // namespace podproof::fields
