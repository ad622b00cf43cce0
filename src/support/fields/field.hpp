// The one way to read a field of JSON or YAML. As in Kubernetes, null is absent.
#pragma once

#include <algorithm>
#include <span>
#include <utility>

#include "support/fields/time.hpp"
#include "support/fields/tree.hpp"

namespace podproof::fields {

/// The spellings of an enumeration, in the order of its values.
using Names = std::span<const std::string_view>;

/// What may differ between kinds of documents. Each derives from this, and adds the type `Error`,
/// and `quote(text)` if its messages may show values.
struct Dialect {
  /// Any scalar is read as the type that is asked for, in any of YAML's spellings.
  static constexpr bool converts = true;
  /// Otherwise the last one counts.
  static constexpr bool refusesRepeatedKeys = true;
  static constexpr bool emptyIsAbsent = false;
  /// Makes a place safe to print.
  static std::string escape(std::string place) { return place; }
};

std::optional<bool> parseFlag(std::string_view text);
/// With `loose`, also in YAML's spellings, and clamped if it is too large.
std::optional<std::int64_t> parseWhole(const std::string& text, bool loose);
/// "A, B or C".
std::string listChoices(Names names);

/// A value that may be absent. Each reader throws `Rules::Error`, with the place, for a value of
/// another type. `Source` has the members of `Cursor` that the readers in use call.
template <class Rules, class Source = Cursor>
class Field {
 public:
  Field() = default;
  explicit Field(Source source) : source_(std::move(source)) {}
  const Source& source() const { return source_; }

  bool present() const {
    if (source_.is(Kind::null)) return false;
    return !Rules::emptyIsAbsent || source_.size() > 0 || !source_.string().empty();
  }
  bool isList() const { return source_.is(Kind::list); }
  bool isMap() const { return source_.is(Kind::map); }
  Field required() const {
    if (!present()) fail("missing");
    return *this;
  }

  /// A member of an absent value is absent.
  Field operator[](std::string_view key) const {
    holds(Kind::map, "a map");
    Field member(source_.member(key));
    if constexpr (Rules::refusesRepeatedKeys) {
      if (member.source_.repeated()) member.fail("is given twice");
    }
    return member;
  }

  // For documents of unknown shape: these never throw, and give nothing for any other type.
  std::optional<Field> find(std::string_view key) const {
    const Field member(source_.member(key));
    return member.present() ? std::optional(member) : std::nullopt;
  }
  std::string_view textOf(std::string_view key) const {
    const Source member = source_.member(key);
    return member.is(Kind::string) ? member.string() : std::string_view();
  }

  // For an absent value all readers below give nothing, zero or the fallback.

  /// Calls `visit(key, member)`, for absent members too.
  template <class Visit>
  void forEachMember(Visit visit) const {
    if (!holds(Kind::map, "a map")) return;
    source_.eachMember(
        [&](std::string_view key, Source member) { visit(key, Field(std::move(member))); });
  }
  template <class Visit>
  void forEachItem(Visit visit) const {
    if (!holds(Kind::list, "a list")) return;
    source_.eachItem([&](Source item) { visit(Field(std::move(item))); });
  }
  /// Sorted, and each once.
  std::vector<std::string> keys() const {
    std::vector<std::string> all;
    forEachMember([&](std::string_view key, const Field&) { all.emplace_back(key); });
    std::sort(all.begin(), all.end());
    all.erase(std::unique(all.begin(), all.end()), all.end());
    return all;
  }
  std::vector<Field> items() const {
    std::vector<Field> all;
    forEachItem([&](const Field& item) { all.push_back(item); });
    return all;
  }
  /// What `read` makes of each item. None may be absent.
  template <class Read>
  auto list(Read read) const {
    std::vector<decltype(read(*this))> values;
    forEachItem([&](const Field& item) { values.push_back(read(item.required())); });
    return values;
  }

  std::string text(std::string_view fallback = {}) const {
    return present() ? scalar(Kind::string, "a string") : std::string(fallback);
  }
  bool flag(bool fallback = false) const {
    constexpr const char* expected = "true or false";
    return present() ? valid(parseFlag(scalar(Kind::boolean, expected)), expected) : fallback;
  }
  std::int64_t int64() const {
    constexpr const char* expected = "a whole number";
    if (!present()) return 0;
    return valid(parseWhole(scalar(Kind::number, expected), Rules::converts), expected);
  }
  std::int32_t int32() const {
    const std::int64_t number = int64();
    if (!std::in_range<std::int32_t>(number)) fail("does not fit in 32 bits");
    return static_cast<std::int32_t>(number);
  }
  std::optional<int> integer(int least, int most) const {
    if (!present()) return {};
    const std::int64_t number = int64();
    if (number >= least && number <= most) return static_cast<int>(number);
    refuse("a whole number from " + std::to_string(least) + " to " + std::to_string(most));
  }
  std::optional<Time> time() const {
    constexpr const char* expected = "a time such as 2026-01-02T03:04:05Z";
    if (!holds(Kind::string, expected)) return {};
    return valid(parseTime(source_.string(), Rules::converts), expected);
  }
  /// An absent value is an error.
  template <class Enum>
  Enum choice(Names names) const {
    const auto found = std::find(names.begin(), names.end(), required().text());
    if (found == names.end()) refuse(listChoices(names));
    return static_cast<Enum>(found - names.begin());
  }
  /// Calls `read` with the text, which is required, and puts the place in front of its error.
  template <class Read>
  auto as(Read read) const {
    const std::string given = required().text();
    return blame([&] { return read(given); });
  }

  /// Refuses any other key, so that a misspelt one is not ignored. Needs `Rules::refuseKey`.
  void allowOnly(const std::vector<std::string>& allowed) const {
    for (const std::string& key : keys()) {
      if (std::find(allowed.begin(), allowed.end(), key) != allowed.end()) continue;
      (*this)[key].blame([&] { Rules::refuseKey(key, allowed); });
    }
  }

  /// "file:line: path", as far as these are known.
  std::string place() const { return Rules::escape(source_.place()); }
  [[noreturn]] void fail(const std::string& cause) const {
    const std::string at = place();
    throw typename Rules::Error(at.empty() ? cause : at + ": " + cause);
  }
  /// Fails with "expected <expected>, found <this value>".
  [[noreturn]] void refuse(std::string_view expected) const {
    std::string cause = "expected " + std::string(expected);
    if constexpr (requires { Rules::quote(""); }) {
      cause += ", found ";
      cause += !present()                 ? "null"
               : isMap()                  ? "a map"
               : isList()                 ? "a list"
               : source_.is(Kind::string) ? Rules::quote(source_.string())
                                          : source_.literal();
    }
    fail(cause);
  }

 private:
  /// False if it is absent.
  bool holds(Kind kind, const char* expected) const {
    if (source_.is(kind)) return present();
    if (present()) refuse(expected);
    return false;
  }
  std::string scalar(Kind kind, const char* expected) const {
    if (Rules::converts ? isMap() || isList() : !source_.is(kind)) refuse(expected);
    return source_.is(Kind::string) ? std::string(source_.string()) : source_.literal();
  }
  template <class Parsed>
  Parsed valid(std::optional<Parsed> parsed, const char* expected) const {
    if (!parsed) refuse(expected);
    return *parsed;
  }
  template <class Work>
  auto blame(Work work) const {
    try {
      return work();
    } catch (const typename Rules::Error& error) {
      fail(error.what());
    }
  }

  Source source_;
};

}  // namespace podproof::fields
