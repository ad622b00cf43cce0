#include "model/faults.hpp"

namespace podproof::model {

const std::vector<FaultInfo>& faultTable() {
  static const std::vector<FaultInfo> table = {
#define FAULT(id, name, meaning) {Fault::id, name, meaning},
#include "model/faults.def"
#undef FAULT
  };
  return table;
}

std::string_view nameOf(Fault fault) { return faultTable()[static_cast<std::size_t>(fault)].name; }

}  // namespace podproof::model
