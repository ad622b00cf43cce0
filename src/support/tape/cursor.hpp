// A place on simdjson's tape, as `Field` needs it.
#pragma once

#include <simdjson.h>

#include "support/fields/tree.hpp"

namespace podproof::fields {

/// Like `Cursor`, but it allocates nothing: it must not outlive the one that it came from.
class TapeCursor {
 public:
  explicit TapeCursor(simdjson::dom::element value, std::string_view key = {},
                      const TapeCursor* parent = nullptr)
      : value_(value), kind_(kindOf(value)), key_(key), parent_(parent) {}

  bool is(Kind kind) const { return kind == kind_; }
  std::string_view string() const { return value_.get_string().value_unsafe(); }
  std::string literal() const;
  std::size_t size() const { return value_.get_array().value_unsafe().size(); }
  TapeCursor member(std::string_view key) const;
  std::string place() const;

  template <class Visit>
  void eachMember(Visit visit) const {
    const simdjson::dom::object members = value_.get_object().value_unsafe();
    for (const auto [key, value] : members) visit(key, TapeCursor(value, key, this));
  }
  template <class Visit>
  void eachItem(Visit visit) const {
    const simdjson::dom::array items = value_.get_array().value_unsafe();
    for (const simdjson::dom::element value : items) visit(TapeCursor(value, "[]", this));
  }

 private:
  /// An absent member.
  TapeCursor(std::string_view key, const TapeCursor* parent) : key_(key), parent_(parent) {}

  static Kind kindOf(simdjson::dom::element value) {
    using enum simdjson::dom::element_type;
    switch (value.type()) {
      case OBJECT: return Kind::map;
      case ARRAY: return Kind::list;
      case STRING: return Kind::string;
      case BOOL: return Kind::boolean;
      case NULL_VALUE: return Kind::null;
      default: return Kind::number;
    }
  }

  simdjson::dom::element value_;
  Kind kind_ = Kind::null;
  std::string_view key_;
  const TapeCursor* parent_;
};

}  // namespace podproof::fields
