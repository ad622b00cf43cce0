// JSON or YAML in memory. Unlike nlohmann::json it keeps lines and repeated keys, and an alias
// shares the node of its anchor.
#pragma once

#include <cstdint>
#include <deque>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace podproof::fields {

/// Every scalar of YAML but null is a string.
enum class Kind : std::uint8_t { null, boolean, number, string, list, map };

struct Node {
  struct Member {
    /// Empty in a list.
    std::string key;
    /// From 1; 0 if unknown.
    int line = 0;
    /// The key is YAML's `<<`. A whole map has no such member left.
    bool merges = false;
    const Node* value = nullptr;
  };

  Kind kind = Kind::null;
  /// A list or map whose end has not been read.
  bool open = false;
  /// A scalar of YAML without quotes or a tag, which others may read as a flag or a number.
  bool unquoted = false;
  std::string text;
  std::vector<Member> members;
};

struct Fault {
  int line = 0;
  std::string cause;
  bool exceedsLimit = false;
  /// Only in JSON. The size of the text if nothing is wrong except that it ends too early.
  std::size_t offset = 0;
};

class Tree {
 public:
  explicit Tree(std::string name = {}) : file(std::move(name)) {}
  Tree(const Tree&) = delete;

  const std::vector<Node::Member>& documents() const { return nodes_.front().members; }

  // A parser adds nodes in the order of the text. In a map, keys and values take turns.
  const Node& add(Kind kind, int line, std::string text = {}, bool unquoted = false);
  void attach(const Node& node, int line);
  void close();
  Node& innermost() { return *open_.back(); }
  bool expectsKey() const;

  std::string file;
  /// The tree then holds the part before it.
  std::optional<Fault> fault;

 private:
  std::deque<Node> nodes_{Node{Kind::list}};
  std::vector<Node*> open_{&nodes_.front()};
};

/// One value, without lines.
std::shared_ptr<Tree> parseJson(std::string_view text);
/// The first syntax error, without the memory for a tree.
std::optional<Fault> findJsonFault(std::string_view text);
/// Values one after another, with their lines.
std::shared_ptr<Tree> parseJsonFile(const std::string& file, std::string_view text);

/// Each value is on its line, if it has one. Ends early at the end of an open node, and as soon as
/// it is longer than `mostBytes`.
std::string printJson(const Node::Member& top, std::size_t mostBytes = SIZE_MAX);

/// A place in a tree, as `Field` needs it. It keeps the tree alive.
class Cursor {
 public:
  Cursor() = default;
  /// `path` names the document in messages.
  Cursor(std::shared_ptr<const Tree> tree, const Node::Member& member, std::string path = {})
      : tree_(std::move(tree)), node_(member.value), line_(member.line), path_(std::move(path)) {}

  bool is(Kind kind) const { return kind == (node_ ? node_->kind : Kind::null); }
  std::string_view string() const { return node_->text; }
  std::string literal() const { return node_->text; }
  bool unquoted() const { return node_->unquoted; }
  std::size_t size() const { return node_->members.size(); }
  /// The last one of that name.
  Cursor member(std::string_view key) const;
  bool repeated() const { return repeated_; }
  std::string place() const;

  template <class Visit>
  void eachMember(Visit visit) const {
    for (const Node::Member& member : node_->members) visit(member.key, child(member));
  }
  template <class Visit>
  void eachItem(Visit visit) const {
    for (std::size_t i = 0; i < size(); ++i) visit(item(i));
  }

  const std::string& file() const { return tree_->file; }
  /// That of its key, in a map.
  int line() const { return line_; }
  /// The same value as a document of its own.
  Cursor named(std::string path) const { return {tree_, {.value = node_}, std::move(path)}; }
  std::string json() const { return node_ ? printJson({.value = node_}) : "null"; }

 private:
  Cursor child(const Node::Member& member) const;
  Cursor item(std::size_t index) const;

  std::shared_ptr<const Tree> tree_;
  const Node* node_ = nullptr;
  int line_ = 0;
  bool repeated_ = false;
  std::string path_;
};

}  // namespace podproof::fields
