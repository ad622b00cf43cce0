#include "proofs/lemmas.hpp"

namespace podproof::proofs {
namespace {

Bool initsBeforeSucceeded(const Config& m, const State& s, std::size_t container) {
  return allOf(m.inRole(Role::init),
               [&](std::size_t i) { return i >= container || s.node.containers[i].everSucceeded; });
}

}  // namespace

std::vector<Lemma> initLemmas() {
  return {
      {"start-follows-init",
       "A container is planned, created or run only after the init containers before it have "
       "succeeded.",
       nullptr,
       [](const Config& m, const State& s, std::size_t i) {
         return initsBeforeSucceeded(m, s, i) ||
                (s.kubelet.worker.plan.containers[i].start == Starting::no &&
                 s.node.containers[i].lastRun == Run::never &&
                 everyRecord(s, i, [](const Record& record) { return !record.exists(); }));
       }},
      {"report-follows-init", "Until then no copy of the status shows that it has run.", nullptr,
       [](const Config& m, const State& s, std::size_t i) {
         return initsBeforeSucceeded(m, s, i) || everyEntry(s, i, [](const ContainerStatus& entry) {
                  return !entry.running() && !entry.terminated() && entry.exit == Exit::none &&
                         entry.last == Exit::none && !entry.started;
                });
       }},
      {"initialized-copy-is-right",
       "A copy of the pod looks initialized only after every init container has succeeded.",
       [](const Config& m, const State& s) {
         return initsBeforeSucceeded(m, s, m.pod.containers.size()) ||
                allOf(podCopies(s), [](const PodCopy* pod) { return !pod->initialized; });
       }},
  };
}

}  // namespace podproof::proofs
