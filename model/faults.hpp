#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

namespace podproof::model {

/// Something that happens to a pod from outside.
enum class Fault : std::uint8_t {
#define FAULT(id, name, meaning) id,
#include "model/faults.def"
#undef FAULT
  count
};

struct FaultInfo {
  Fault id;
  std::string_view name;
  std::string_view meaning;
};

/// In the order of `Fault`.
const std::vector<FaultInfo>& faultTable();
std::string_view nameOf(Fault fault);

}  // namespace podproof::model
