#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

namespace podproof::model {

/// Something that happens to a pod from outside.
enum class Fault : std::uint8_t {
#define FAULT(id, ...) id,
#include "model/faults.def"
#undef FAULT
  count
};

struct FaultInfo {
  Fault id;
  std::string_view name;
  std::string_view meaning;
  /// It has to be named: "all" leaves it out, so that it costs no states where it is not asked for.
  bool isFeature = false;
};

/// In the order of `Fault`.
const std::vector<FaultInfo>& faultTable();
/// Those that "all" stands for.
std::vector<Fault> commonFaults();
std::string_view nameOf(Fault fault);

}  // namespace podproof::model
