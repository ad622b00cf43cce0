#include "model/properties/properties.hpp"

#include "support/error.hpp"

namespace podproof::model {

const std::vector<Property>& propertyTable() {
  static const std::vector<Property> table = [] {
    std::vector<Property> all;
    for (const auto& group : {guarantees(), assumptions(), expectations(), witnesses()}) {
      all.insert(all.end(), group.begin(), group.end());
    }
    return all;
  }();
  return table;
}

const Property& propertyNamed(std::string_view name) {
  return findByName(propertyTable(), "property", name);
}

}  // namespace podproof::model
