// The reductions by name. docs/reductions.md has the argument for each.
#pragma once

#include <cstdint>
#include <set>
#include <string>
#include <string_view>
#include <vector>

namespace podproof::reduce {

enum class Reduction : std::uint8_t {
  deadVariables,
  slimCopies,
  dirtyBit,
  outOfReach,
  byFault,
  alwaysResend,
  blurredFields,
  induction,
  mergedSteps,
  resyncOnly,
  lockstep,
};

using Reductions = std::set<Reduction>;

struct ReductionInfo {
  Reduction id;
  std::string_view name;
  std::string_view meaning;
};

const std::vector<ReductionInfo>& reductionTable();
Reductions allReductions();
std::vector<std::string> namesOf(const Reductions& reductions);
/// "reductions: dead-variables, dirty-bit".
std::string describe(const Reductions& reductions);

}  // namespace podproof::reduce
