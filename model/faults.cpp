#include "model/faults.hpp"

namespace podproof::model {

const std::vector<FaultInfo>& faultTable() {
  static const std::vector<FaultInfo> table = {
#define FAULT(id, ...) {Fault::id, __VA_ARGS__},
#include "model/faults.def"
#undef FAULT
  };
  return table;
}

std::vector<Fault> commonFaults() {
  std::vector<Fault> faults;
  for (const FaultInfo& fault : faultTable()) {
    if (!fault.isFeature) faults.push_back(fault.id);
  }
  return faults;
}

std::string_view nameOf(Fault fault) { return faultTable()[static_cast<std::size_t>(fault)].name; }

}  // namespace podproof::model
