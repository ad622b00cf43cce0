#include "model/releases/switches.hpp"

namespace podproof::model {

const std::vector<SwitchInfo>& switchTable() {
  using enum Binary;
  static const std::vector<SwitchInfo> table = {
#define SWITCH(id, ...) {Switch::id, #id, __VA_ARGS__},
#include "model/releases/switches.def"
#undef SWITCH
  };
  return table;
}

}  // namespace podproof::model
