#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

namespace podproof::model {

/// One change of behaviour. On means "after the change".
enum class Switch : std::uint8_t {
#define SWITCH(id, ...) id,
#include "model/releases/switches.def"
#undef SWITCH
  count
};

enum class Binary : std::uint8_t { kubelet, controlPlane };

struct SwitchInfo {
  Switch id;
  std::string_view name;
  Binary binary;
  /// The first release with the change, then its backports. Empty for a fix of our own.
  std::vector<std::string_view> since;
  /// In kubernetes/kubernetes; 0 for a fix of our own, and for what every release has.
  int pullRequest;
  std::string_view before;
  std::string_view after;
  /// The first release that has it behind a feature gate which is off by default. Mostly empty.
  std::string_view gatedSince = {};
};

/// In the order of `Switch`.
const std::vector<SwitchInfo>& switchTable();

}  // namespace podproof::model
