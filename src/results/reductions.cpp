#include "results/reductions.hpp"

#include "support/text.hpp"

namespace podproof::reduce {

const std::vector<ReductionInfo>& reductionTable() {
  using enum Reduction;
  static const std::vector<ReductionInfo> table = {
      {deadVariables, "dead-variables", "Exact. Reset what will not be read again."},
      {slimCopies, "slim-copies", "Exact. Drop the variables that no step and no property reads."},
      {dirtyBit, "dirty-bit",
       "Exact. Merge the values that nothing tells apart, as those of a version counter."},
      {outOfReach, "out-of-reach",
       "Exact. Leave out the states and steps that cannot lead to a violation."},
      {byFault, "by-fault",
       "Exact. Search each kind of fault apart, if a run can have only one fault."},
      {alwaysResend, "always-resend",
       "Adds runs, to show that a property holds. The status writer may send at any time."},
      {blurredFields, "blurred-fields",
       "Adds runs, likewise. The status writer's comparisons of most fields go either way."},
      {induction, "induction", "A proof in place of a search, to show that a guarantee holds."},
      {mergedSteps, "merged-steps",
       "Loses runs, so it only finds violations. An actor finishes what it has begun."},
      {resyncOnly, "resync-only",
       "Loses runs, likewise. The sync loop passes on every update at once."},
      {lockstep, "lockstep",
       "Loses runs, likewise. Containers of one kind take each step together."},
  };
  return table;
}

Reductions allReductions() {
  Reductions all;
  for (const ReductionInfo& info : reductionTable()) all.insert(info.id);
  return all;
}

std::vector<std::string> namesOf(const Reductions& reductions) {
  std::vector<std::string> names;
  for (const ReductionInfo& info : reductionTable()) {
    if (reductions.contains(info.id)) names.emplace_back(info.name);
  }
  return names;
}

std::string describe(const Reductions& reductions) {
  return "reductions: " + (reductions.empty() ? "none" : join(namesOf(reductions), ", "));
}

}  // namespace podproof::reduce
