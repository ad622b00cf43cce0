// Reading and writing JSON fields in the manner of Kubernetes: null, absent and empty are alike.
#pragma once

#include <nlohmann/json_fwd.hpp>
#include <span>
#include <utility>

#include "podproof/pod_json.hpp"

namespace podproof::status {

/// The spellings of an enumeration, in the order of its values.
using Names = std::span<const std::string_view>;

/// A place in a document, which must outlive it. Every reader throws JsonError with the path.
class Field {
 public:
  explicit Field(const nlohmann::json& value, std::string path = {})
      : Field(&value, std::move(path)) {}

  /// The member of an absent object is absent.
  Field operator[](std::string_view key) const;
  bool present() const;
  /// This field, if it is present.
  Field required() const;

  // For an absent field these give nothing, or the zero value.
  std::vector<Field> items() const;
  std::vector<std::pair<std::string, Field>> members() const;
  std::string text() const;
  bool flag() const;
  std::int32_t int32() const;
  std::int64_t int64() const;
  std::optional<Time> time() const;

  /// An absent field is an error.
  template <class Enum>
  Enum choice(Names names) const {
    return static_cast<Enum>(indexIn(names));
  }

  template <class Read>
  auto list(Read read) const {
    std::vector<decltype(read(*this))> values;
    for (const Field& item : items()) values.push_back(read(item.required()));
    return values;
  }

  [[noreturn]] void fail(const std::string& cause) const;

 private:
  Field(const nlohmann::json* value, std::string path) : value_(value), path_(std::move(path)) {}
  void expect(bool met, const char* kind) const;
  std::size_t indexIn(Names names) const;

  const nlohmann::json* value_;  // null: absent
  std::string path_;
};

template <class Enum>
std::string nameOf(Enum value, Names names) {
  return std::string(names[static_cast<std::size_t>(value)]);
}

/// These leave the member out if there is nothing to say.
void putText(nlohmann::json& object, const char* key, const std::string& text);
void putTime(nlohmann::json& object, const char* key, std::optional<Time> time);

/// Throws JsonError unless the text is one JSON object.
nlohmann::json parseObject(std::string_view text);
/// One line. Bytes that are not UTF-8 become U+FFFD.
std::string printLine(const nlohmann::json& value);

}  // namespace podproof::status
