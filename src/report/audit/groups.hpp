#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <tuple>
#include <vector>

#include "results/audit.hpp"

namespace podproof::audit {

/// The findings of one rule at one severity.
struct Group {
  const RuleInfo* rule;
  Severity severity;
  std::uint64_t count = 0;
  std::vector<Finding> examples;
};

/// Counts findings and keeps the first few of each group, one for each pod.
class Groups {
 public:
  using Key = std::tuple<int, Rule, const RuleInfo*>;

  explicit Groups(std::size_t examples) : examples_(examples) {}

  void add(const Finding& finding);
  /// The gravest first, then in the order of the rules.
  const std::map<Key, Group>& all() const { return groups_; }

 private:
  std::size_t examples_;
  std::map<Key, Group> groups_;
};

/// A finding without its rule, in lines that are safe for a terminal. All but the first are
/// indented.
std::vector<std::string> linesOf(const Finding& finding);

}  // namespace podproof::audit
