#include "status/field.hpp"

#include <nlohmann/json.hpp>

#include "status/time.hpp"

namespace podproof::status {

using nlohmann::json;

Field Field::operator[](std::string_view key) const {
  std::string path = path_.empty() ? std::string(key) : path_ + "." + std::string(key);
  if (!present()) return {nullptr, std::move(path)};
  expect(value_->is_object(), "an object");
  const auto found = value_->find(key);
  return {found == value_->end() ? nullptr : &*found, std::move(path)};
}

bool Field::present() const { return value_ && !value_->is_null(); }

Field Field::required() const {
  if (!present()) fail("missing");
  return *this;
}

std::vector<Field> Field::items() const {
  if (!present()) return {};
  expect(value_->is_array(), "an array");
  std::vector<Field> all;
  for (const json& item : *value_) {
    all.emplace_back(item, path_ + "[" + std::to_string(all.size()) + "]");
  }
  return all;
}

std::vector<std::pair<std::string, Field>> Field::members() const {
  if (!present()) return {};
  expect(value_->is_object(), "an object");
  std::vector<std::pair<std::string, Field>> all;
  for (const auto& member : value_->items()) all.emplace_back(member.key(), (*this)[member.key()]);
  return all;
}

std::string Field::text() const {
  if (!present()) return {};
  expect(value_->is_string(), "a string");
  return value_->get<std::string>();
}

bool Field::flag() const {
  if (!present()) return false;
  expect(value_->is_boolean(), "true or false");
  return value_->get<bool>();
}

std::int32_t Field::int32() const {
  const std::int64_t number = int64();
  if (!std::in_range<std::int32_t>(number)) fail("does not fit in 32 bits");
  return static_cast<std::int32_t>(number);
}

std::int64_t Field::int64() const {
  if (!present()) return 0;
  expect(value_->is_number_integer(), "an integer");
  if (value_->is_number_unsigned() && !std::in_range<std::int64_t>(value_->get<std::uint64_t>())) {
    fail("does not fit in 64 bits");
  }
  return value_->get<std::int64_t>();
}

std::optional<Time> Field::time() const {
  if (!present()) return {};
  const std::optional<Time> parsed = parseTime(text());
  if (!parsed) fail(printLine(*value_) + " is not a time such as \"2026-01-02T03:04:05Z\"");
  return parsed;
}

void Field::fail(const std::string& cause) const {
  throw JsonError(path_.empty() ? cause : path_ + ": " + cause);
}

void Field::expect(bool met, const char* kind) const {
  if (met) return;
  const std::string found = value_->is_number() ? printLine(*value_) : value_->type_name();
  fail(std::string("expected ") + kind + ", found " + found);
}

std::size_t Field::indexIn(Names names) const {
  const std::string given = required().text();
  if (const auto found = std::ranges::find(names, given); found != names.end()) {
    return found - names.begin();
  }
  std::string choices;
  for (const std::string_view name : names) {
    choices.append(choices.empty() ? "" : ", ").append(name);
  }
  fail(printLine(*value_) + " is not one of " + choices);
}

void putText(json& object, const char* key, const std::string& text) {
  if (!text.empty()) object[key] = text;
}

void putTime(json& object, const char* key, std::optional<Time> time) {
  if (time) object[key] = printTime(*time);
}

json parseObject(std::string_view text) {
  json value;
  try {
    value = json::parse(text);
  } catch (const json::exception& error) {
    const std::string message = error.what();  // "[json.exception.KIND] cause"
    throw JsonError("not JSON: " + message.substr(message.find(' ') + 1));
  }
  if (!value.is_object()) {
    throw JsonError(std::string("expected a JSON object, found ") + value.type_name());
  }
  return value;
}

std::string printLine(const json& value) {
  return value.dump(-1, ' ', false, json::error_handler_t::replace);
}

}  // namespace podproof::status
