#include "model/steps.hpp"

namespace podproof::model {
namespace {

/// A fault's own budget, unless the total is at least as tight.
Budget ownBudget(const Config& m, Fault fault) {
  const Budget own = m.bounds.faults.at(fault);
  return own && m.bounds.totalFaults && *own >= *m.bounds.totalFaults ? Budget() : own;
}

Bool isLeft(const Count& spent, const Budget& budget) { return budget ? spent < *budget : true; }

void spend(Count& spent, const Budget& budget) {
  if (!budget) return;
  require(spent < *budget);
  spent = incremented(spent, *budget);
}

/// Whether a pod copy's status is read only while it equals the API's: after the kubelet starts,
/// before it has cached anything.
bool podStatusIsApis(const Config& m) {
  return m.reduce.slimCopies && m.has(Switch::terminalBeforeDelete) &&
         m.has(Switch::workerStages) && m.has(Switch::terminateUsesCache) &&
         m.has(Switch::keepTerminatedEntry) && m.alwaysResends();
}

}  // namespace

std::string named(const Config& m, std::string_view name, std::size_t container) {
  return std::string(name) + "[" + m.pod.containers[container].name + "]";
}

std::string about(const Config& m, std::string_view text, std::size_t container) {
  return std::string(text).replace(text.find("{}"), 2,
                                   "'" + m.pod.containers[container].name + "'");
}

Bool canStillHappen(const Config& m, const State& s, std::initializer_list<Fault> faults) {
  return isLeft(s.spent.faults, m.bounds.totalFaults) && anyOf(faults, [&](Fault fault) -> Bool {
           if (!m.allows(fault)) return false;
           return isLeft(s.spent.each[static_cast<std::size_t>(fault)], ownBudget(m, fault));
         });
}

void spendFault(const Config& m, State& s, Fault fault) {
  spend(s.spent.faults, m.bounds.totalFaults);
  spend(s.spent.each[static_cast<std::size_t>(fault)], ownBudget(m, fault));
}

void spendRestart(const Config& m, State& s) { spend(s.spent.restarts, m.bounds.restarts); }

Status callManager(const Config& m, State& s, const Call& call) {
  const Manager before = s.manager;
  Status result =
      applyCall(m, s.manager, call, podStatusIsApis(m) ? s.api.status : call.pod.status);
  s.calls.push_back({Bool(ir::Term(ir::tracer().path)), before, call, s.manager});
  forgetOldResults(before.cache.status, s);
  return result;
}

Status kubeletsStatus(const Config& m, const State& s) {
  Status status = podStatusIsApis(m) ? s.api.status : s.kubelet.informer.pod.status;
  when(s.manager.cache.present, [&] { status = s.manager.cache.status; });
  return status;
}

}  // namespace podproof::model
