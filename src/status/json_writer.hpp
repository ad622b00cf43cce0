// Prints JSON with no tree in between. Callers give members in the order of their keys, so a line
// is the one that `printLine` would make.
#pragma once

#include "podproof/pod.hpp"

namespace podproof::status {

class JsonWriter {
 public:
  JsonWriter() { line_.reserve(2048); }
  std::string take() { return std::move(line_); }

  /// Begins a member whose key needs no escapes.
  JsonWriter& operator[](std::string_view key) {
    separate();
    line_ += '"';
    line_ += key;
    line_ += '"';
    line_ += ':';
    return *this;
  }
  /// The same for any key.
  JsonWriter& named(std::string_view key);

  void text(std::string_view value);
  void number(std::int64_t value) { literal(std::to_string(value)); }
  void flag(bool value) { literal(value ? "true" : "false"); }
  void literal(std::string_view json) {
    separate();
    line_ += json;
  }
  template <class Write>
  void object(Write members) {
    literal("{");
    members();
    line_ += '}';
  }
  /// Calls `write(*this, item)` for each.
  template <class Item, class Write>
  void list(const std::vector<Item>& items, Write write) {
    literal("[");
    for (const Item& item : items) write(*this, item);
    line_ += ']';
  }

  // These leave the member out if there is nothing to say.
  void putText(std::string_view key, std::string_view value) {
    if (!value.empty()) (*this)[key].text(value);
  }
  void putTime(std::string_view key, std::optional<Time> time);
  template <class Item, class Write>
  void putList(std::string_view key, const std::vector<Item>& items, Write write) {
    if (!items.empty()) (*this)[key].list(items, write);
  }

 private:
  void separate() {
    if (!line_.empty() && line_.back() != '{' && line_.back() != '[' && line_.back() != ':')
      line_ += ',';
  }

  std::string line_;
};

void writePod(JsonWriter& out, const Pod& pod);
void writePodStatus(JsonWriter& out, const PodStatus& status);

}  // namespace podproof::status
