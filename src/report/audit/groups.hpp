#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "results/audit.hpp"

namespace podproof::audit {

/// The findings of one rule at one severity.
struct Group {
  Rule rule;
  Severity severity;
  std::uint64_t count = 0;
  std::vector<Finding> examples;
};

/// Counts findings and keeps the first few of each group, one for each pod.
class Groups {
 public:
  explicit Groups(std::size_t examples) : examples_(examples) {}

  void add(const Finding& finding);
  /// The gravest first, then in the order of the rules.
  const std::map<std::pair<int, Rule>, Group>& all() const { return groups_; }

 private:
  std::size_t examples_;
  std::map<std::pair<int, Rule>, Group> groups_;
};

/// A finding without its rule, in lines that are safe for a terminal. All but the first are
/// indented.
std::vector<std::string> linesOf(const Finding& finding);

}  // namespace podproof::audit
