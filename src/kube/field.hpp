// Fields of the streams, read straight from simdjson's tape.
#pragma once

#include <simdjson.h>

#include "kube/document.hpp"
#include "kube/event.hpp"

namespace podproof::kube {

/// Like `fields::Cursor`, but it allocates nothing: it must not outlive the one that it came from.
class TapeCursor {
 public:
  explicit TapeCursor(simdjson::dom::element value, std::string_view key = {},
                      const TapeCursor* parent = nullptr)
      : value_(value), kind_(kindOf(value)), key_(key), parent_(parent) {}

  bool is(fields::Kind kind) const { return kind == kind_; }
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

  static fields::Kind kindOf(simdjson::dom::element value) {
    using enum simdjson::dom::element_type;
    switch (value.type()) {
      case OBJECT: return fields::Kind::map;
      case ARRAY: return fields::Kind::list;
      case STRING: return fields::Kind::string;
      case BOOL: return fields::Kind::boolean;
      case NULL_VALUE: return fields::Kind::null;
      default: return fields::Kind::number;
    }
  }

  simdjson::dom::element value_;
  fields::Kind kind_ = fields::Kind::null;
  std::string_view key_;
  const TapeCursor* parent_;
};

/// Looking for repeated keys would cost a second pass over each object.
struct StreamInput : UserInput {
  static constexpr bool refusesRepeatedKeys = false;
};

using Field = fields::Field<StreamInput, TapeCursor>;

/// Go's zero time, in the year 1, also means "not given".
inline Time timeOf(fields::Time time) { return std::max<Time>(0, time.time_since_epoch().count()); }

/// Fills in what a Pod object says. Throws InputError.
void decodePod(const Field& pod, Event& event);

}  // namespace podproof::kube
