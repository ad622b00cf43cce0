// Markup, in a type that plain text cannot become without being escaped.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace podproof::html {

class Markup {
 public:
  using Attributes = std::vector<std::pair<const char*, std::string>>;

  Markup() = default;
  Markup(std::string_view text);
  Markup(const std::string& text) : Markup(std::string_view(text)) {}
  Markup(const char* text) : Markup(std::string_view(text)) {}

  Markup& operator+=(const Markup& more);
  friend Markup operator+(Markup left, const Markup& right) { return left += right; }

  friend Markup element(const char* name, const Attributes& attributes, const Markup& content);
  friend std::string page(const std::string& title, const Markup& body);

 private:
  std::string source_;
};

Markup element(const char* name, const Markup::Attributes& attributes, const Markup& content);
Markup element(const char* name, const Markup& content);
/// A paragraph of lines, with their indentation.
Markup lines(const std::vector<std::string>& texts);
/// `now`, a list of parts, with those marked that `before` lacks in the same place.
Markup withChanges(const std::string& now, const std::string& before);

/// A whole document, which loads nothing.
std::string page(const std::string& title, const Markup& body);

}  // namespace podproof::html
