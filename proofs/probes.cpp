#include "proofs/lemmas.hpp"

namespace podproof::proofs {
namespace {

Bool isUnhealthy(const Config& m, const State& s, std::size_t i) {
  const Sym<Answer>& answer = s.node.containers[i].answer;
  return answer != Answer::ok && (answer != Answer::redirectToOtherHost ||
                                  !passes(m.cluster.controlPlane(), Answer::redirectToOtherHost));
}

}  // namespace

std::vector<Lemma> probeLemmas() {
  return {
      {"failed-probe-had-its-answer",
       "A failed result for the newest instance comes from an unhealthy answer.", nullptr,
       [](const Config& m, const State& s, std::size_t i) {
         const ContainerProbes& probes = s.kubelet.containers[i].probes;
         const Count& probed = s.manager.cache.status.containers[i].instance;
         return implies(
             (probes.livenessFailed || probes.startup.result == Result::failed) &&
                 probed == s.node.containers[i].instance,
             isUnhealthy(m, s, i) && s.node.runtime.containers[i].state != Recorded::created);
       }},
      {"fresh-look-has-newest-id", "What runs has the ID that the worker has just seen.", nullptr,
       [](const Config&, const State& s, std::size_t i) {
         const Record& record = s.node.runtime.containers[i];
         return implies(lookIsCurrent(s.kubelet.worker) && record.running(),
                        s.kubelet.worker.seen.containers[i].instance == record.instance);
       }},
      {"lone-kill-follows-a-probe",
       "A container is killed without its sandbox only after an unhealthy answer.", nullptr,
       [](const Config& m, const State& s, std::size_t i) {
         const Plan& plan = s.kubelet.worker.plan;
         const Record& record = s.node.runtime.containers[i];
         return implies(plan.containers[i].kill && !plan.stopSandbox,
                        isUnhealthy(m, s, i) && record.running()) &&
                implies(s.node.containers[i].stoppedAlone,
                        isUnhealthy(m, s, i) && record.state != Recorded::created);
       }},
  };
}

}  // namespace podproof::proofs
