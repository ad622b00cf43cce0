// What the proofs of the guarantees rest on. Nothing here is trusted: a lemma is used only if the
// solver finds it inductive.
#pragma once

#include "model/properties/properties.hpp"

namespace podproof::proofs {

using namespace model;

struct Lemma {
  std::string_view name;
  std::string_view meaning;
  /// It holds of the pod, or of each container.
  Bool (*ofPod)(const Config&, const State&) = nullptr;
  Bool (*ofContainer)(const Config&, const State&, std::size_t container) = nullptr;
};

/// That a patch is judged against what the API has.
std::vector<Lemma> patchLemmas();
/// That the records and the worker's plans are true to what runs.
std::vector<Lemma> runtimeLemmas();
/// That nothing after an init container begins before it has succeeded.
std::vector<Lemma> initLemmas();
/// That every copy of a status is true to the exits.
std::vector<Lemma> exitLemmas();
/// That a pod is reported as finished, and removed, only once it cannot run.
std::vector<Lemma> endingLemmas();

/// That a success which is reported as final stays true, and stays reported.
std::vector<Lemma> successLemmas();

/// That a pod which has run looks new again only after something was lost.
std::vector<Lemma> pendingLemmas();

/// That only an unhealthy answer has a container killed by itself.
std::vector<Lemma> probeLemmas();

/// The guarantees that have a proof, each with its lemmas.
struct Theorem {
  std::string_view guarantee;
  std::vector<Lemma> lemmas;
};
const std::vector<Theorem>& theorems();

/// The pods that they are proved for.
std::vector<PodShape> provedPods();

/// Groups of variables. The routine lemmas are inferred: they rule out two values within a group.
std::vector<std::vector<ir::NodeId>> routineGroups(const Config& m, const State& s);

/// The copies of the pod, and all that hold a status.
std::vector<const PodCopy*> podCopies(const State& s);
std::vector<const Status*> statusCopies(const State& s);

/// Whether `test` holds for every copy of a container's entry, or of its record.
template <class Test>
Bool everyEntry(const State& s, std::size_t i, Test test) {
  return allOf(statusCopies(s), [&](const Status* status) { return test(status->containers[i]); });
}
template <class Test>
Bool everyRecord(const State& s, std::size_t i, Test test) {
  return test(s.node.runtime.containers[i]) && test(s.kubelet.worker.seen.containers[i]);
}

inline Bool sending(const State& s) {
  return s.manager.writer.awaiting.in(Request::get, Request::patch);
}
/// Nothing runs, and the worker is past starting anything.
inline Bool startsNothing(const State& s) {
  const Worker& worker = s.kubelet.worker;
  return !s.node.runtime.anyRunning() && worker.stage != Stage::sync &&
         worker.round != Round::acting &&
         !(worker.round == Round::taken && worker.takenAs == Stage::sync);
}
/// The worker may yet report what the runtime cache has.
inline Bool lookIsCurrent(const Worker& worker) {
  return worker.fresh && worker.round.in(Round::idle, Round::taken);
}
/// The awaited patch would be applied.
inline Bool patchWouldLand(const State& s) {
  return s.manager.writer.awaiting == Request::patch && !s.api.changedSinceGet && s.api.present();
}

}  // namespace podproof::proofs
