#include "model/properties/properties.hpp"

#include <algorithm>

#include "support/error.hpp"

namespace podproof::model {

const std::vector<Property>& propertyTable() {
  static const std::vector<Property> table = [] {
    std::vector<Property> all;
    for (const auto& group :
         {guarantees(), assumptions(), expectations(), featureProperties(), witnesses()}) {
      all.insert(all.end(), group.begin(), group.end());
    }
    std::ranges::stable_sort(all, {}, &Property::standing);
    return all;
  }();
  return table;
}

std::vector<const Property*> concerning(const Config& m, std::vector<const Property*> properties) {
  const auto isIdle = [&](const Property* property) {
    return property->concerns != nullptr && !property->concerns(m);
  };
  if (!std::ranges::all_of(properties, isIdle)) std::erase_if(properties, isIdle);
  return properties;
}

const Property& propertyNamed(std::string_view name) {
  return findByName(propertyTable(), "property", name);
}

}  // namespace podproof::model
