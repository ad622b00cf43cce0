#include "proofs/lemmas.hpp"

namespace podproof::proofs {
namespace {

Bool showsRunning(const Status& status) {
  return anyOf(status.containers, [](const ContainerStatus& entry) { return entry.running(); });
}

Bool hasStopped(const State& s) {
  const Worker& worker = s.kubelet.worker;
  return worker.stage.in(Stage::terminated, Stage::finished) ||
         worker.round == Round::reportedStopped;
}

}  // namespace

std::vector<Lemma> endingLemmas() {
  return {
      {"workerless-pod-never-ran",
       "A pod that the kubelet knows, and has no worker for, was rejected and has no container.",
       [](const Config&, const State& s) {
         return implies(s.kubelet.worker.stage == Stage::none,
                        !showsRunning(s.manager.cache.status) &&
                            implies(s.kubelet.informer.known == Known::present || s.kubelet.sweptUp,
                                    !s.node.runtime.anyRecord()));
       }},
      {"stopped-pod-is-seen-so",
       "Once the pod has stopped, the runtime cache shows nothing running.",
       [](const Config&, const State& s) {
         const Worker& worker = s.kubelet.worker;
         return implies(worker.stage == Stage::terminated && worker.fresh,
                        !worker.seen.anyRunning());
       }},
      {"stopped-pod-is-cached-so", "Nor does the cached status.",
       [](const Config&, const State& s) {
         return implies(hasStopped(s), !showsRunning(s.manager.cache.status));
       }},
      {"absent-cache-is-empty", "A status that is not cached shows nothing running.",
       [](const Config&, const State& s) {
         return s.manager.cache.present || !showsRunning(s.manager.cache.status);
       }},
      {"copied-end-is-in-the-api", "A copy of the pod has a terminal phase only if the API has.",
       [](const Config&, const State& s) {
         return s.api.status.terminal() || !s.api.present() ||
                allOf(podCopies(s), [](const PodCopy* pod) { return !pod->terminal(); });
       }},
      {"copy-that-runs-looks-initialized",
       "A copy of the pod that shows an app container running looks initialized.",
       [](const Config& m, const State& s) {
         return m.inits().empty() || allOf(podCopies(s), [&](const PodCopy* pod) {
                  return pod->initialized || quiet(m, pod->status);
                });
       }},
      {"final-snapshot-follows-stop",
       "After a snapshot that lets a terminal phase through, nothing runs or will.",
       [](const Config&, const State& s) {
         const Writer& writer = s.manager.writer;
         const Bool letsThrough = (writer.awaiting == Request::get && !writer.couldRun) ||
                                  (writer.awaiting == Request::patch && writer.patchesPhase);
         return implies(letsThrough && writer.status.terminal(),
                        startsNothing(s) && s.kubelet.informer.known != Known::notYet &&
                            !showsRunning(writer.status));
       }},
      {"stopped-pod-is-not-probed",
       "Once the pod has stopped, no probe result is left to change the cached status.", nullptr,
       [](const Config&, const State& s, std::size_t i) {
         const ContainerProbes& probes = s.kubelet.containers[i].probes;
         return s.kubelet.probing || (!probes.readiness.unannounced && !probes.startup.unannounced);
       }},
      {"finished-snapshot-is-final",
       "A snapshot from after TerminatePod has the container states that stay cached.",
       [](const Config&, const State& s) {
         const Manager& manager = s.manager;
         return implies(sending(s) && manager.writer.finished && s.api.present(),
                        manager.cache.finished && ir::same(manager.writer.status.containers,
                                                           manager.cache.status.containers));
       }},
      {"delete-follows-final-write",
       "While the writer deletes the pod, the API has a terminal phase and those states.",
       [](const Config&, const State& s) {
         const Manager& manager = s.manager;
         return implies(manager.writer.awaiting == Request::remove && s.api.present(),
                        manager.cache.finished && s.api.status.terminal() &&
                            ir::same(s.api.status.containers, manager.cache.status.containers));
       }},
  };
}

}  // namespace podproof::proofs
