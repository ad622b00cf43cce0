#include "report/html/page.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "support/text.hpp"

namespace podproof::html {
namespace {

constexpr std::string_view style =
#include "html/page.css.inc"
    ;
constexpr std::string_view script =
#include "html/page.js.inc"
    ;

}  // namespace

Markup::Markup(std::string_view text) : source_(xmlEscaped(text)) {}

Markup& Markup::operator+=(const Markup& more) {
  source_ += more.source_;
  return *this;
}

Markup element(const char* name, const Markup::Attributes& attributes, const Markup& content) {
  Markup markup;
  markup.source_ = fmt::format("<{}", name);
  for (const auto& [key, value] : attributes)
    markup.source_ += fmt::format(" {}=\"{}\"", key, xmlEscaped(value));
  markup.source_ += fmt::format(">{}</{}>", content.source_, name);
  return markup;
}

Markup element(const char* name, const Markup& content) { return element(name, {}, content); }

Markup lines(const std::vector<std::string>& texts) {
  Markup all;
  for (const std::string& text : texts) all += element("div", text);
  return texts.empty() ? all : element("div", {{"class", "lines"}}, all);
}

Markup withChanges(const std::string& now, const std::string& before) {
  const std::vector<std::string> parts = split(now, ';');
  const std::vector<std::string> oldParts = split(before, ';');
  Markup all;
  for (std::size_t i = 0; i < parts.size(); ++i) {
    const std::vector<std::string> old = split(i < oldParts.size() ? oldParts[i] : "", ',');
    const std::vector<std::string> words = split(parts[i], ',');
    const auto isNew = [&](const std::string& word) { return std::ranges::count(old, word) == 0; };
    // What was only taken away leaves nothing else to mark.
    const bool shrank = words != old && std::ranges::none_of(words, isNew);
    Markup part;
    for (const std::string& word : words) {
      if (&word != &words.front()) part += ", ";
      part += shrank || isNew(word) ? element("mark", word) : Markup(word);
    }
    all += element("span", {{"class", "part"}}, part + (i + 1 < parts.size() ? "; " : ""));
  }
  return all;
}

std::string page(const std::string& title, const Markup& body) {
  return fmt::format(R"(<!DOCTYPE html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'; script-src 'unsafe-inline'">
<title>{0}</title>
<style>
{1}</style>
</head>
<body>
<h1>{0}</h1>
{2}
<script>
{3}</script>
</body>
</html>
)",
                     xmlEscaped(title), style, body.source_, script);
}

}  // namespace podproof::html
