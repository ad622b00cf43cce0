#include "proofs/lemmas.hpp"

namespace podproof::proofs {
namespace {

std::vector<Lemma> together(std::initializer_list<std::vector<Lemma>> families) {
  std::vector<Lemma> all;
  for (const std::vector<Lemma>& family : families)
    all.insert(all.end(), family.begin(), family.end());
  return all;
}

}  // namespace

const std::vector<Theorem>& theorems() {
  static const std::vector<Theorem> table = {
      {"terminal-phase-immutable", patchLemmas()},
      {"terminal-not-ready", patchLemmas()},
      {"no-false-success", together({runtimeLemmas(), initLemmas(), exitLemmas()})},
      {"no-false-failure", together({runtimeLemmas(), initLemmas(), exitLemmas()})},
      {"app-waits-for-init", together({runtimeLemmas(), initLemmas(), exitLemmas()})},
      {"terminal-implies-stopped", together({patchLemmas(), runtimeLemmas(), endingLemmas()})},
      {"stopped-before-removal", together({patchLemmas(), runtimeLemmas(), endingLemmas()})},
      {"terminal-before-removal", together({patchLemmas(), runtimeLemmas(), endingLemmas()})},
      {"succeeded-means-all-exited-zero",
       together({patchLemmas(), runtimeLemmas(), endingLemmas(), successLemmas()})},
      {"pending-only-after-loss", together({patchLemmas(), runtimeLemmas(), endingLemmas(),
                                            successLemmas(), pendingLemmas()})},
      {"terminated-stays-terminated"},
      {"status-belongs-to-uid"},
      {"deletion-irreversible"},
      {"phase-never-unknown",
       {{"no-copy-is-unknown", "No copy of the status has the phase Unknown.",
         [](const Config&, const State& s) {
           return allOf(statusCopies(s),
                        [](const Status* status) { return status->phase != Phase::Unknown; }) &&
                  allOf(podCopies(s),
                        [](const PodCopy* pod) { return pod->terminalPhase != Phase::Unknown; });
         }}}},
      {"healthy-not-restarted", together({runtimeLemmas(), exitLemmas(), probeLemmas()})}};
  return table;
}

std::vector<PodShape> provedPods() {
  ContainerShape probed{"app"};
  probed.startup = probed.readiness = {Answer::ok, Answer::error};
  probed.liveness = {Answer::ok, Answer::error, Answer::redirectToOtherHost};
  std::vector<PodShape> pods;
  for (const Policy policy : {Policy::Always, Policy::OnFailure, Policy::Never}) {
    pods.push_back({policy, {{"setup", Role::init}, {"proxy", Role::sidecar}, {"app"}}});
    pods.push_back({policy, {{"first"}, {"second"}}});
    pods.push_back({policy, {probed}});
  }
  return pods;
}

std::vector<std::vector<ir::NodeId>> routineGroups(const Config& m, const State& s) {
  const Worker& worker = s.kubelet.worker;
  const Informer& informer = s.kubelet.informer;
  const Manager& manager = s.manager;
  std::vector<std::vector<ir::NodeId>> groups{
      {s.api.life.id(), s.api.replaced.id(), informer.known.id(), informer.pod.deleted.id(),
       worker.stage.id(), worker.round.id(), worker.pending.id(), worker.fresh.id(),
       worker.deleted.id(), s.kubelet.probing.id(), worker.plan.createSandbox.id(),
       worker.plan.stopSandbox.id(), s.kubelet.sweptUp.id(), manager.cache.present.id(),
       manager.cache.finished.id(), manager.writer.awaiting.id(), manager.writer.finished.id()}};
  for (const std::size_t i : m.all()) {
    const Record& record = s.node.runtime.containers[i];
    const Truth& truth = s.node.containers[i];
    const ContainerPlan& plan = worker.plan.containers[i];
    groups.push_back({worker.stage.id(), worker.round.id(), plan.start.id(), plan.kill.id(),
                      record.state.id(), record.exit.id(), truth.lastRun.id(),
                      truth.everSucceeded.id()});
  }
  return groups;
}

std::vector<const PodCopy*> podCopies(const State& s) {
  return {&s.kubelet.informer.pod, &s.kubelet.worker.next, &s.kubelet.worker.pod};
}

std::vector<const Status*> statusCopies(const State& s) {
  std::vector<const Status*> copies{&s.api.status, &s.manager.cache.status,
                                    &s.manager.writer.status};
  for (const PodCopy* pod : podCopies(s)) copies.push_back(&pod->status);
  return copies;
}

}  // namespace podproof::proofs
