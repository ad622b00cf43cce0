#include "proofs/lemmas.hpp"

namespace podproof::proofs {
namespace {

Bool isTrueOfNewest(const State& s, std::size_t i, const Sym<Exit>& exit, const Count& instance) {
  const Truth& truth = s.node.containers[i];
  const Bool failure = exit.in(Exit::error, Exit::rebooted, Exit::retryable);
  const Bool agrees = truth.lastRun == pick(failure, Run::failed, Run::succeeded) &&
                      s.node.runtime.containers[i].state != Recorded::created;
  return implies(failure, instance != 0) &&
         implies((failure || isZero(exit)) && instance != 0 && instance == truth.instance, agrees);
}

}  // namespace

std::vector<Lemma> exitLemmas() {
  return {
      {"zero-follows-success",
       "No record and no copy of the status has an exit code 0 before a run has succeeded.",
       nullptr,
       [](const Config&, const State& s, std::size_t i) {
         return s.node.containers[i].everSucceeded ||
                (everyRecord(s, i,
                             [](const Record& record) {
                               return !isZero(record.exit) && !isZero(record.previous);
                             }) &&
                 everyEntry(s, i, [](const ContainerStatus& entry) {
                   return !isZero(entry.exit) && !isZero(entry.last);
                 }));
       }},
      {"succeeded-follows-success",
       "Nor is any copy Succeeded before each app container has had such a run.", nullptr,
       [](const Config& m, const State& s, std::size_t i) {
         if (m.role(i) != Role::app) return Bool(true);
         return s.node.containers[i].everSucceeded ||
                (allOf(statusCopies(s),
                       [](const Status* status) { return status->phase != Phase::Succeeded; }) &&
                 allOf(podCopies(s),
                       [](const PodCopy* pod) { return pod->terminalPhase != Phase::Succeeded; }));
       }},
      {"no-id-is-ahead", "Unless the IDs come round, none is higher than the newest.", nullptr,
       [](const Config& m, const State& s, std::size_t i) {
         const auto isPast = [&](const auto& holder) {
           return !(s.node.containers[i].instance < holder.instance);
         };
         return idsComeRound(m) || (everyRecord(s, i, isPast) && everyEntry(s, i, isPast));
       }},
      {"newest-exit-is-true",
       "An exit that any record or copy gives for the newest instance is that instance's.", nullptr,
       [](const Config&, const State& s, std::size_t i) {
         const auto isTrue = [&](const auto& holder) {
           return isTrueOfNewest(s, i, holder.exit, holder.instance);
         };
         return everyRecord(s, i, isTrue) && everyEntry(s, i, isTrue);
       }},
  };
}

}  // namespace podproof::proofs
