#include "results/belief.hpp"

#include "support/text.hpp"

namespace podproof::check {

Belief::Belief(cel::Rule given)
    : rule(std::move(given)),
      name_(printable(rule.name)),
      meaning_(printable(cel::oneLine(rule.text) +
                         (rule.message.empty() ? "" : " (" + rule.message + ")"))) {
  name = name_;
  standing = model::Standing::rule;
  meaning = meaning_;
}

const Belief* asBelief(const model::Property& property) {
  return property.standing == model::Standing::rule ? static_cast<const Belief*>(&property)
                                                    : nullptr;
}

const model::Property& anyRun() {
  static const model::Property property{
      "run", model::Standing::witness, "A pod's life can go so.",
      [](const model::Config&, const model::State&) { return ir::Bool(true); }};
  return property;
}

}  // namespace podproof::check
