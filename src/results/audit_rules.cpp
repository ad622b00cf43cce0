#include "results/audit_rules.hpp"

namespace podproof::audit {

std::string_view nameOf(Severity severity) {
  return severity == Severity::error ? "error" : severity == Severity::warning ? "warning" : "note";
}

const std::vector<RuleInfo>& ruleTable() {
  using enum Rule;
  using enum Severity;
  using enum Needs;
  static const std::vector<RuleInfo> table = {
#define RULE(id, ...) {id, __VA_ARGS__},
#include "results/audit_rules.def"
#undef RULE
  };
  return table;
}

}  // namespace podproof::audit
