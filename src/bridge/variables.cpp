#include "bridge/variables.hpp"

#include "model/variables.hpp"

namespace podproof::bridge {

std::map<std::string, std::string> shownVariables(const model::Config& m, model::Api api) {
  std::map<std::string, std::string> values;
  const auto add = [&](const ir::Term& term, const ir::Variable& variable) {
    if (!variable.name.ends_with(".instance"))
      values[variable.name] = variable.text(static_cast<ir::Value>(term.id()));
  };
  model::eachVariable(m, api.life, "api.life", add);
  model::eachVariable(m, api.status, "api.status", add);
  return values;
}

}  // namespace podproof::bridge
