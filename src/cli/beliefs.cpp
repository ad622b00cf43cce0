#include "cli/beliefs.hpp"

#include <algorithm>

#include "bridge/whole/known_fields.hpp"
#include "support/error.hpp"
#include "support/text.hpp"

namespace podproof::cli {

Beliefs::Beliefs(const Arguments& arguments) : others_(arguments) {
  if (!arguments.has("--rules")) return;
  std::vector<std::string> named = arguments.list("--property");
  std::vector<std::shared_ptr<const check::Belief>> all;
  for (cel::Rule& rule : cel::readRules(arguments.text("--rules"))) {
    if (std::ranges::count(model::propertyTable(), rule.name, &model::Property::name) > 0)
      throw InputError(rule.place + ": '" + rule.name + "' is the name of a built-in property");
    const bool isNamed = std::erase(named, rule.name) > 0;
    all.push_back(std::make_shared<check::Belief>(std::move(rule)));
    if (isNamed) chosen_.push_back(all.back());
  }
  if (chosen_.empty()) chosen_ = std::move(all);
  others_ = arguments.with("--property", named);
}

void Beliefs::addTo(Target& target) const {
  if (!empty() && !others_.has("--property")) target.job.properties.clear();
  for (const auto& belief : chosen_) {
    target.job.properties.push_back(belief.get());
    target.job.config.pod.observedGeneration |= bridge::readsGeneration(belief->rule);
  }
}

Option beliefsOption() {
  return {"--rules", "FILE", "Search for a way to break these rules in CEL"};
}

}  // namespace podproof::cli
