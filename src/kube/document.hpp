// Small YAML and JSON files, read with the place of every value.
#pragma once

#include "support/error.hpp"
#include "support/fields/field.hpp"
#include "support/text.hpp"

namespace podproof::kube {

/// What a user hands to the program.
struct UserInput : fields::Dialect {
  using Error = InputError;
  static std::string escape(const std::string& place) { return printable(place); }
  static std::string quote(std::string_view text) {
    return "'" + printable(text.substr(0, 60)) + "'";
  }
  [[noreturn]] static void refuseKey(const std::string& key,
                                     const std::vector<std::string>& allowed) {
    throwUnknown("field", key, allowed);
  }
};

using Value = fields::Field<UserInput>;

/// The documents that are not empty.
std::vector<Value> parseDocuments(const std::string& name, std::string text);
/// "-" is standard input. Takes gzip, UTF-16 and a byte order mark.
std::string readWholeFile(const std::string& path);
/// What messages call it.
std::string nameOfFile(const std::string& path);
/// Those of `readWholeFile`.
std::vector<Value> readDocuments(const std::string& path);

}  // namespace podproof::kube
