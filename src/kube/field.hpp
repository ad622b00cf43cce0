#pragma once

#include <simdjson.h>

#include <cstring>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "kube/time.hpp"

namespace podproof::kube {

/// A JSON value that knows its path, for error messages. Null counts as absent. Scalars convert
/// between types, because YAML arrives with every scalar as a string.
class Field {
 public:
  explicit Field(simdjson::dom::element value, std::string_view key = {},
                 const Field* parent = nullptr)
      : value_(value), key_(key), parent_(parent) {}

  /// Comparing a known number of bytes needs no call; this runs a thousand times for each event.
  bool is(std::string_view key) const {
    return key_.size() == key.size() && std::memcmp(key_.data(), key.data(), key.size()) == 0;
  }
  bool isObject() const { return value_.is_object(); }
  bool isArray() const { return value_.is_array(); }

  /// Empty if the member is absent, or if this is no object. It must not outlive this field.
  std::optional<Field> find(std::string_view key) const;
  /// Empty unless the member is a string.
  std::string_view textOf(std::string_view key) const;

  /// These throw InputError for a value of another kind.
  std::string text() const {
    std::string_view string;
    return value_.get(string) == simdjson::SUCCESS ? std::string(string) : scalarAsText();
  }
  int integer() const;
  bool boolean() const;
  Time time() const;

  template <class Visit>
  void forEachMember(Visit visit) const {
    simdjson::dom::object members;
    if (value_.get(members) != simdjson::SUCCESS) refuse("an object");
    for (const auto [key, value] : members) {
      if (!value.is_null()) visit(Field(value, key, this));
    }
  }

  template <class Visit>
  void forEachElement(Visit visit) const {
    simdjson::dom::array elements;
    if (value_.get(elements) != simdjson::SUCCESS) refuse("a list");
    for (const simdjson::dom::element value : elements) {
      if (!value.is_null()) visit(Field(value, "[]", this));
    }
  }

  /// Replaces `entries` by the elements, each filled in by `decode`.
  template <class Entry, class Decode>
  void readList(std::vector<Entry>& entries, Decode decode) const {
    entries.clear();
    entries.reserve(checkedSize());
    forEachElement([&](const Field& element) { decode(element, entries.emplace_back()); });
  }

  /// Throws "<path>: expected <expected>, found <this value>".
  [[noreturn]] void refuse(std::string_view expected) const;

 private:
  std::string scalarAsText() const;
  std::string path() const;
  std::size_t checkedSize() const;

  simdjson::dom::element value_;
  std::string_view key_;
  const Field* parent_;
};

struct Event;

/// Fills in what a Pod object says. Throws InputError.
void decodePod(const Field& pod, Event& event);

}  // namespace podproof::kube
