#include "proofs/lemmas.hpp"

namespace podproof::proofs {

std::vector<Lemma> runtimeLemmas() {
  return {
      {"record-is-of-newest-instance",
       "The runtime's record has the newest ID, unless a removal has uncovered an earlier one.",
       nullptr,
       [](const Config& m, const State& s, std::size_t i) {
         const Record& record = s.node.runtime.containers[i];
         const Count& newest = s.node.containers[i].instance;
         const Bool isNewest = record.instance == newest;
         if (m.has(Switch::recordsKeptUntilStopped))
           return implies(record.exists(), isNewest && newest != 0);
         const Bool hasEarlier = record.previous != Exit::none || record.followsUnstarted;
         const Bool isStarted = s.kubelet.worker.plan.containers[i].start == Starting::launch;
         return implies(record.exists(), record.instance != 0 && newest != 0 &&
                                             implies(record.running() || isStarted, isNewest)) &&
                implies(hasEarlier, record.exists() && (idsComeRound(m) || record.instance != 1));
       }},
      {"seen-record-has-an-id", "So does the record that the worker saw, for its time.", nullptr,
       [](const Config&, const State& s, std::size_t i) {
         const Record& seen = s.kubelet.worker.seen.containers[i];
         return implies(seen.exists(), seen.instance != 0);
       }},
      {"fresh-look-misses-no-run",
       "What runs is shown running in a runtime cache that is newer than the last round.", nullptr,
       [](const Config&, const State& s, std::size_t i) {
         const Worker& worker = s.kubelet.worker;
         return implies(lookIsCurrent(worker) && s.node.runtime.containers[i].running(),
                        worker.seen.containers[i].running());
       }},
      {"start-waits-for-kill",
       "The worker plans a new instance of a running container only after a kill.", nullptr,
       [](const Config&, const State& s, std::size_t i) {
         const ContainerPlan& plan = s.kubelet.worker.plan.containers[i];
         return implies(plan.start == Starting::create && s.node.runtime.containers[i].running(),
                        plan.kill);
       }},
      {"new-sandbox-waits-for-kill",
       "It plans a new sandbox only after killing what runs in the old one.", nullptr,
       [](const Config&, const State& s, std::size_t i) {
         const Plan& plan = s.kubelet.worker.plan;
         return implies(plan.createSandbox && s.node.runtime.containers[i].running(),
                        plan.containers[i].kill && plan.stopSandbox);
       }},
      {"round-is-not-ahead-of-stage",
       "A round that was taken is of the worker's stage, or of the one before termination began.",
       [](const Config&, const State& s) {
         const Worker& worker = s.kubelet.worker;
         return implies(worker.round == Round::taken,
                        worker.takenAs == worker.stage ||
                            (worker.takenAs == Stage::sync && worker.stage == Stage::terminating));
       }},
      {"probe-results-need-a-run",
       "Only a container that is cached as running has a startup result.", nullptr,
       [](const Config&, const State& s, std::size_t i) {
         const Probe& startup = s.kubelet.containers[i].probes.startup;
         return implies(startup.result != Result::none || startup.unannounced,
                        s.manager.cache.status.containers[i].running());
       }},
  };
}

}  // namespace podproof::proofs
