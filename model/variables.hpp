// Each term of a state is a variable, named by its path: "api.status.containers[app].ready".
#pragma once

#include "engine/ir/system.hpp"
#include "model/names.hpp"
#include "model/steps.hpp"

namespace podproof::model {

/// Calls `visit(term, variable)` for each term in `item`, whose own path is `name`.
template <class Item, class Visit>
void eachVariable(const Config& m, Item& item, const std::string& name, const Visit& visit) {
  if constexpr (std::is_base_of_v<ir::Term, Item>) {
    using Type = decltype(item.value());
    // The passes narrow a count to the values that it takes.
    ir::Variable variable{name, ir::valueLimit};
    if constexpr (std::is_same_v<Type, bool>) {
      variable.labels = {"false", "true"};
    } else if constexpr (std::is_enum_v<Type>) {
      variable.labels = namesOf<Type>();
    }
    if (!variable.labels.empty()) variable.size = static_cast<unsigned>(variable.labels.size());
    visit(item, std::move(variable));
  } else if constexpr (std::is_same_v<Item, std::vector<Count>>) {
    for (const FaultInfo& fault : faultTable())
      eachVariable(m, item[static_cast<std::size_t>(fault.id)],
                   name + "." + std::string(fault.name), visit);
  } else if constexpr (requires { item.begin(); }) {
    for (const std::size_t i : m.all()) eachVariable(m, item[i], named(m, name, i), visit);
  } else {
    const std::vector<std::string> names = split(Item::fieldNames, ',');
    std::size_t next = 0;
    item.eachField([&](auto& field) {
      eachVariable(m, field, (name.empty() ? "" : name + ".") + names[next++], visit);
    });
  }
}

}  // namespace podproof::model
