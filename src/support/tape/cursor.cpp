#include "support/tape/cursor.hpp"

#include <fmt/core.h>

namespace podproof::fields {

using simdjson::SUCCESS;

std::string TapeCursor::literal() const {
  if (bool truth = false; value_.get(truth) == SUCCESS) return truth ? "true" : "false";
  if (std::int64_t whole = 0; value_.get(whole) == SUCCESS) return std::to_string(whole);
  return fmt::format("{}", value_.get_double().value_unsafe());
}

TapeCursor TapeCursor::member(std::string_view key) const {
  simdjson::dom::element found;
  if (is(Kind::map) && value_[key].get(found) == SUCCESS) return TapeCursor(found, key, this);
  return {key, this};
}

std::string TapeCursor::place() const {
  std::string above = parent_ != nullptr ? parent_->place() : "";
  if (!above.empty() && key_ != "[]") above += '.';
  return above.append(key_);
}

}  // namespace podproof::fields
