// The feature gates that change the model. A gate's default is that of its switches.
#pragma once

#include <string>

#include "model/releases/switches.hpp"

namespace podproof::model {

/// Later than every release.
constexpr int neverMinor = 1000;

struct GatedSwitch {
  Switch id;
  /// The first minor release in which the gate no longer decides it.
  int until = neverMinor;
};

struct GateInfo {
  std::string_view name;
  /// Minor releases: the first with the gate, with it locked to true, and without it.
  int since;
  int locked;
  int removed;
  std::vector<GatedSwitch> switches;
  /// True brings the old behaviour back.
  bool inverted = false;
  /// It can be on only if this one is.
  std::string_view needs = {};
};

const std::vector<GateInfo>& gateTable();
/// Null for any other name.
const GateInfo* gateNamed(std::string_view name);
/// The other gates of the supported releases. They are accepted, and change nothing.
const std::vector<std::string>& otherGates();

}  // namespace podproof::model
