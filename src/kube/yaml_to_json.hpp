#pragma once

#include <cstdint>
#include <optional>
#include <string>

namespace podproof::kube {

struct YamlFault {
  /// From 0.
  std::uint64_t line = 0;
  std::string cause;
  bool exceedsLimit = false;
};

struct Translation {
  /// Each value is on the line where the YAML has it, and every scalar is a string. After a fault
  /// this is the part before it.
  std::string json;
  std::optional<YamlFault> fault;
};

/// Translates one YAML document, so that only JSON needs a decoder.
Translation yamlToJson(const std::string& yaml);

}  // namespace podproof::kube
