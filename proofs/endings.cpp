#include "proofs/lemmas.hpp"

namespace podproof::proofs {
namespace {

Bool showsRunning(const Status& status) {
  return anyOf(status.containers, [](const ContainerStatus& entry) { return entry.running(); });
}

Bool isOver(const State& s) {
  const Worker& worker = s.kubelet.worker;
  return !s.node.runtime.anyRunning() && s.kubelet.informer.known != Known::notYet &&
         worker.stage != Stage::sync && worker.round != Round::acting &&
         !(worker.round == Round::taken && worker.takenAs == Stage::sync);
}

}  // namespace

std::vector<Lemma> endingLemmas() {
  return {
      {"workerless-pod-never-ran",
       "A pod that the kubelet knows, and has no worker for, was rejected and has no container.",
       [](const Config&, const State& s) {
         return implies(
             s.kubelet.informer.known == Known::present && s.kubelet.worker.stage == Stage::none,
             !s.node.runtime.anyRecord() && !showsRunning(s.manager.cache.status));
       }},
      {"final-snapshot-follows-stop",
       "After a snapshot that lets the terminal phase through, nothing runs or will.",
       [](const Config&, const State& s) {
         const Writer& writer = s.manager.writer;
         const Bool letsThrough = (writer.awaiting == Request::get && !writer.couldRun) ||
                                  (writer.awaiting == Request::patch && writer.patchesPhase);
         return implies(letsThrough && writer.status.terminal() && s.api.present(),
                        isOver(s) && (s.api.status.terminal() || !showsRunning(writer.status)));
       }},
      {"stopped-pod-is-cached-so",
       "Once the worker has reported the pod stopped, the cached status shows nothing running.",
       [](const Config&, const State& s) {
         const Worker& worker = s.kubelet.worker;
         return implies((worker.stage.in(Stage::terminated, Stage::finished) ||
                         worker.round == Round::reportedStopped) &&
                            s.api.present() && !s.api.status.terminal(),
                        !showsRunning(s.manager.cache.status));
       }},
  };
}

}  // namespace podproof::proofs
