#include "jobs/audit/own_rules.hpp"

#include "support/text.hpp"

namespace podproof::audit {
namespace {

/// Without names, so that a baseline knows the same finding in another pod.
std::string describeWholly(const PodMemory& pod) {
  std::vector<std::string> parts{describePhase(pod)};
  for (const ContainerMemory& container : pod.containers) parts.push_back(describeState(container));
  return join(parts, "; ");
}

std::string messageOf(const cel::Rule& rule, const cel::Verdict& verdict) {
  if (!verdict.error.empty()) return "the rule has no value: " + verdict.error;
  return rule.message.empty() ? "the rule is false" : rule.message;
}

}  // namespace

OwnRules::OwnRules(std::vector<cel::Rule> rules) : rules_(std::move(rules)), projection_(rules_) {
  statements_.reserve(rules_.size());
  for (const cel::Rule& rule : rules_) {
    table_.push_back({Rule::count, rule.name, Severity::error,
                      rule.usesOldSelf ? Needs::history : Needs::snapshot,
                      statements_.emplace_back(printable(cel::oneLine(rule.text)))});
    needsLast_ |= rule.usesOldSelf;
  }
}

void OwnRules::check(Step& step, const fields::TapeCursor& object,
                     std::unique_ptr<OwnMemory>& memory) const {
  const auto kept = [&]() -> OwnMemory& {
    if (!memory) memory = std::make_unique<OwnMemory>();
    return *memory;
  };
  const cel::Pod self = projection_.of(object);
  const cel::Pod* oldSelf = memory && memory->last ? &*memory->last : nullptr;
  for (std::size_t i = 0; i < rules_.size(); ++i) {
    const cel::Verdict verdict = cel::judge(rules_[i], self, oldSelf);
    if (verdict.holds) continue;
    Finding& finding = step.findings.emplace_back(step.findingOf(
        nullptr,
        {messageOf(rules_[i], verdict), rules_[i].usesOldSelf ? describeWholly(step.before) : "",
         describeWholly(step.after)}));
    finding.own = &table_[i];
    kept().reported.resize(rules_.size());
    finding.repeat = memory->reported[i];
    memory->reported[i] = true;
  }
  if (needsLast_) kept().last = self;
}

}  // namespace podproof::audit
