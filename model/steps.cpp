#include "model/steps.hpp"

namespace podproof::model {
namespace {

/// A fault's own budget, unless the total is at least as tight.
Budget ownBudget(const Config& m, Fault fault) {
  const Budget own = m.bounds.faults.at(fault);
  return own && m.bounds.totalFaults && *own >= *m.bounds.totalFaults ? Budget() : own;
}

void spend(Count& spent, const Budget& budget) {
  if (!budget) return;
  require(spent < *budget);
  spent = incremented(spent, *budget);
}

}  // namespace

std::string named(const Config& m, std::string_view name, std::size_t container) {
  return std::string(name) + "[" + m.pod.containers[container].name + "]";
}

std::string about(const Config& m, std::string_view text, std::size_t container) {
  return std::string(text).replace(text.find("{}"), 2,
                                   "'" + m.pod.containers[container].name + "'");
}

void spendFault(const Config& m, State& s, Fault fault) {
  spend(s.spent.faults, m.bounds.totalFaults);
  spend(s.spent.each[static_cast<std::size_t>(fault)], ownBudget(m, fault));
}

void spendRestart(const Config& m, State& s) { spend(s.spent.restarts, m.bounds.restarts); }

}  // namespace podproof::model
