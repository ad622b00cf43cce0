#include <array>

#include "proofs/lemmas.hpp"

namespace podproof::proofs {
namespace {

Bool showsZero(const Status& status, std::size_t i) { return isZero(status.containers[i].exit); }

/// The status says that an app container has succeeded and will not run again.
Bool claims(const Config& m, const Status& status, std::size_t i) {
  if (m.role(i) != Role::app) return false;
  return status.phase == Phase::Succeeded ||
         (showsZero(status, i) && !restartsAfter(m, i, Exit::success));
}

Bool anyCopyClaims(const Config& m, const State& s, std::size_t i) {
  return s.api.present() && (claims(m, s.api.status, i) || claims(m, s.manager.cache.status, i) ||
                             (sending(s) && claims(m, s.manager.writer.status, i)));
}

Bool zeroOrGone(const Record& record) { return !record.exists() || isZero(record.exit); }

}  // namespace

std::vector<Lemma> successLemmas() {
  return {
      {"exit-means-ended", "Terminated entries and exited records have an exit, and no others do.",
       nullptr,
       [](const Config&, const State& s, std::size_t i) {
         return everyEntry(s, i,
                           [](const ContainerStatus& entry) {
                             return (entry.exit != Exit::none) == entry.terminated();
                           }) &&
                everyRecord(s, i, [](const Record& record) {
                  return (record.exit != Exit::none) == record.exited();
                });
       }},
      {"seen-success-is-current", "An exit 0 in a current runtime cache is that of the last run.",
       nullptr,
       [](const Config&, const State& s, std::size_t i) {
         return implies(
             lookIsCurrent(s.kubelet.worker) && isZero(s.kubelet.worker.seen.containers[i].exit),
             s.node.containers[i].lastRun == Run::succeeded &&
                 zeroOrGone(s.node.runtime.containers[i]));
       }},
      {"copied-success-is-in-the-api",
       "A copy of the pod is Succeeded only if the API has that phase.",
       [](const Config&, const State& s) {
         return s.api.status.phase == Phase::Succeeded || !s.api.present() ||
                allOf(podCopies(s), [](const PodCopy* pod) {
                  return pod->terminalPhase != Phase::Succeeded &&
                         pod->status.phase != Phase::Succeeded;
                });
       }},
      {"deletion-reaches-copies-in-order",
       "The worker's pod is deleted only if the newer copies are.",
       [](const Config&, const State& s) {
         const Worker& worker = s.kubelet.worker;
         return implies(worker.pod.deleted, worker.next.deleted) &&
                implies(worker.next.deleted, s.kubelet.informer.pod.deleted) &&
                implies(s.kubelet.informer.pod.deleted, s.api.deleted());
       }},
      {"first-report-starts-from-the-api",
       "Until a status is cached, nothing is sent, and the copies of the pod have the API's "
       "containers.",
       [](const Config&, const State& s) {
         const Worker& worker = s.kubelet.worker;
         const auto isCurrent = [&](const PodCopy& pod) {
           return ir::same(pod.status.containers, s.api.status.containers);
         };
         return implies(
             s.api.present() && !s.manager.cache.present && worker.stage != Stage::finished,
             s.manager.writer.awaiting == Request::none &&
                 worker.round.in(Round::idle, Round::taken) &&
                 implies(s.kubelet.informer.known == Known::present,
                         isCurrent(s.kubelet.informer.pod)) &&
                 implies(worker.pending, isCurrent(worker.next)) &&
                 implies(worker.round == Round::taken, isCurrent(worker.pod)));
       }},
      {"written-status-has-start-time", "A status with an exit, or a success, has a start time.",
       nullptr,
       [](const Config&, const State& s, std::size_t i) {
         return allOf(std::array{&s.api.status, &s.manager.cache.status, &s.manager.writer.status},
                      [&](const Status* status) {
                        return status->hasStartTime ||
                               (!showsZero(*status, i) && status->phase != Phase::Succeeded);
                      }) &&
                implies(s.manager.cache.present, s.manager.cache.status.hasStartTime) &&
                implies(sending(s), s.manager.writer.status.hasStartTime);
       }},
      {"absent-cache-claims-nothing",
       "A status that is not cached claims no success, and is not being sent.", nullptr,
       [](const Config& m, const State& s, std::size_t i) {
         return s.manager.cache.present ||
                (!claims(m, s.manager.cache.status, i) && implies(s.api.present(), !sending(s)));
       }},
      {"rejected-pod-has-not-succeeded",
       "No copy is Succeeded while the kubelet knows the pod and has no worker for it.",
       [](const Config&, const State& s) {
         const Bool cached = s.manager.cache.status.phase == Phase::Succeeded ||
                             (sending(s) && s.manager.writer.status.phase == Phase::Succeeded);
         return implies(s.kubelet.worker.stage == Stage::none,
                        !cached && implies(s.kubelet.informer.known == Known::present,
                                           s.api.status.phase != Phase::Succeeded));
       }},
      {"succeeded-pod-starts-nothing", "Once the API has Succeeded, nothing runs or is started.",
       [](const Config&, const State& s) {
         return implies(s.api.status.phase == Phase::Succeeded, startsNothing(s));
       }},
      {"succeeded-shows-last-runs",
       "In a pod that the API has as Succeeded, an app container's last run exited 0, and is shown "
       "so.",
       nullptr,
       [](const Config& m, const State& s, std::size_t i) {
         return implies(
             m.role(i) == Role::app && s.api.status.phase == Phase::Succeeded,
             showsZero(s.api.status, i) && s.node.containers[i].lastRun == Run::succeeded);
       }},
      {"claimed-success-is-shown",
       "A claim of final success goes with an exit 0, in that copy and in the newer ones.", nullptr,
       [](const Config& m, const State& s, std::size_t i) {
         const Status& snapshot = s.manager.writer.status;
         return implies(anyCopyClaims(m, s, i) && s.manager.cache.present,
                        showsZero(s.manager.cache.status, i)) &&
                implies(s.api.present() && sending(s) &&
                            (claims(m, s.api.status, i) || claims(m, snapshot, i)),
                        showsZero(snapshot, i));
       }},
      {"claimed-success-is-final",
       "After such a claim the last run has succeeded, and no other is planned, recorded or put "
       "off.",
       nullptr,
       [](const Config& m, const State& s, std::size_t i) {
         const Worker& worker = s.kubelet.worker;
         const Bool staysDown =
             startsNothing(s) && implies(s.kubelet.containers[i].startBlocked, worker.pod.deleted);
         return implies(anyCopyClaims(m, s, i),
                        s.node.containers[i].lastRun == Run::succeeded &&
                            zeroOrGone(s.node.runtime.containers[i]) &&
                            implies(lookIsCurrent(worker), zeroOrGone(worker.seen.containers[i])) &&
                            worker.plan.containers[i].start == Starting::no &&
                            implies(restartsAfter(m, i, Exit::success), staysDown));
       }},
  };
}

}  // namespace podproof::proofs
