#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

namespace podproof::audit {

enum class Severity : std::uint8_t {
  /// Legal but surprising.
  note,
  /// A misleading status.
  warning,
  /// A guarantee is broken.
  error
};

std::string_view nameOf(Severity severity);

enum class Rule : std::uint8_t {
#define RULE(id, ...) id,
#include "results/audit_rules.def"
#undef RULE
  count
};

constexpr auto ruleCount = static_cast<std::size_t>(Rule::count);

/// What a rule needs to see.
enum class Needs : std::uint8_t {
  snapshot,
  /// Two versions of a pod.
  history,
  /// The times of writes, which only managedFields and audit logs give.
  clock
};

struct RuleInfo {
  Rule id;
  std::string_view name;
  /// The gravest that it gives.
  Severity severity;
  Needs needs;
  std::string_view statement;
};

/// In the order of `Rule`.
const std::vector<RuleInfo>& ruleTable();

inline const RuleInfo& infoOf(Rule rule) { return ruleTable()[static_cast<std::size_t>(rule)]; }

/// A set of rules, small enough to keep for every container of a cluster.
class RuleSet {
 public:
  bool has(Rule rule) const { return (bits_ & bit(rule)) != 0; }
  void add(Rule rule) { bits_ |= bit(rule); }

 private:
  static_assert(ruleCount <= 64);
  static std::uint64_t bit(Rule rule) { return std::uint64_t{1} << static_cast<unsigned>(rule); }

  std::uint64_t bits_ = 0;
};

}  // namespace podproof::audit
