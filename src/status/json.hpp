// For rooms that put pods inside documents of their own. As in Kubernetes, null, absent and empty
// are alike.
#pragma once

#include <nlohmann/json_fwd.hpp>

#include "podproof/pod_json.hpp"
#include "support/fields/field.hpp"

namespace podproof::status {

/// JSON that a program wrote: each value has its proper type.
struct StrictJson : fields::Dialect {
  using Error = JsonError;
  static constexpr bool converts = false;
  static constexpr bool refusesRepeatedKeys = false;
  static std::string quote(std::string_view text);
};

using Field = fields::Field<StrictJson>;

/// Throws JsonError. `name` starts the paths in its messages.
Field parseObject(std::string_view text, std::string name = {});

/// One line. Bytes that are not UTF-8 become U+FFFD.
std::string printLine(const nlohmann::json& value);

template <class Enum>
std::string_view nameOf(Enum value, fields::Names names) {
  return names[static_cast<std::size_t>(value)];
}

}  // namespace podproof::status
