#include "proofs/lemmas.hpp"

namespace podproof::proofs {
namespace {

Bool hasRun(const ContainerStatus& entry) { return entry.running() || entry.stopped(); }
Bool hasRun(const Record& record) {
  return record.running() || record.exited() ||
         (record.state == Recorded::created && record.previous != Exit::none);
}

/// Its record was removed because the pod is deleted, so no other will be made.
Bool isCleanedUp(const State& s, const Record& record) {
  return !record.exists() && s.api.deleted() && startsNothing(s);
}

/// Whether `test` holds for the runtime's records, and for those that the worker may yet report.
template <class Test>
Bool inBothRuntimes(const State& s, Test test) {
  return test(s.node.runtime) &&
         implies(lookIsCurrent(s.kubelet.worker), test(s.kubelet.worker.seen));
}

/// The same for the statuses that are in use, until TerminatePod makes up exits.
template <class Test>
Bool inLiveCopies(const State& s, Test test) {
  const Manager& manager = s.manager;
  return test(s.api.status) &&
         implies(manager.cache.present && !manager.cache.finished, test(manager.cache.status)) &&
         implies(sending(s) && !manager.writer.finished, test(manager.writer.status));
}

Bool isUnfinished(const State& s) { return s.api.present() && !s.api.status.terminal(); }
/// No loss excuses what is shown of this container.
Bool hasNoExcuse(const Config& m, const State& s, std::size_t i) {
  return isUnfinished(s) &&
         !(m.role(i) == Role::app ? s.node.containers[i].runLost : s.node.lostRecord);
}
Bool inFirstSandbox(const State& s) {
  return isUnfinished(s) && !s.node.lostRecord && !s.node.lostSandbox;
}

/// The entry gives no cause to call the pod Pending, or else a lost sandbox excuses it.
Bool isSettled(const Config& m, const State& s, const Status& status, std::size_t i) {
  const ContainerStatus& entry = status.containers[i];
  if (m.role(i) == Role::app) return hasRun(entry);
  const Bool appRan =
      anyOf(m.apps(), [&](std::size_t app) { return hasRun(status.containers[app]); });
  return s.node.lostSandbox ||
         (m.role(i) == Role::sidecar ? hasRun(entry) : entry.stopped() && appRan);
}

Bool initsAreDone(const Config& m, const State& s, const Runtime& runtime, std::size_t before) {
  return allOf(m.inRole(Role::init), [&](std::size_t i) {
    return i >= before || isZero(runtime.containers[i].exit) ||
           isCleanedUp(s, runtime.containers[i]);
  });
}

Bool pendingIsExcused(const Config& m, const State& s, const Status& status) {
  const Bool initializing = anyOf(m.inits(), [&](std::size_t i) {
    return status.containers[i].fresh() || status.containers[i].running();
  });
  const auto settled = [&](std::size_t i) { return isSettled(m, s, status, i); };
  return implies(
      status.phase == Phase::Pending && allOf(m.apps(), settled),
      initializing && implies(allOf(m.inits(), settled), s.node.lostSandbox || s.node.lostRecord));
}

}  // namespace

std::vector<Lemma> pendingLemmas() {
  return {
      {"unknown-means-lost",
       "A record in an unknown state counts as lost, and a missing entry has no last state.",
       nullptr,
       [](const Config&, const State& s, std::size_t i) {
         const Bool& lost = s.node.containers[i].runLost;
         return implies(lost, s.node.lostRecord) &&
                inBothRuntimes(s,
                               [&](const Runtime& runtime) {
                                 return runtime.containers[i].state != Recorded::unknown || lost;
                               }) &&
                everyEntry(s, i, [](const ContainerStatus& entry) {
                  return entry.state != Shown::absent || entry.last == Exit::none;
                });
       }},
      {"finished-status-is-terminal",
       "A status from after TerminatePod has a terminal phase, which is not held back.",
       [](const Config&, const State& s) {
         const auto& [cache, writer] = s.manager;
         return implies(cache.finished, cache.status.terminal()) &&
                implies(sending(s) && writer.finished,
                        writer.status.terminal() && !writer.couldRun);
       }},
      {"rejected-pod-shows-no-run",
       "A run is shown only in a pod with a start time, which is not rejected.", nullptr,
       [](const Config&, const State& s, std::size_t i) {
         const Bool rejected =
             s.kubelet.worker.stage == Stage::none && s.kubelet.informer.known == Known::present;
         const Bool kubeletShows = hasRun(s.manager.cache.status.containers[i]) ||
                                   (sending(s) && hasRun(s.manager.writer.status.containers[i]));
         return implies(hasRun(s.api.status.containers[i]) || s.api.status.phase == Phase::Running,
                        s.api.status.hasStartTime && !rejected) &&
                implies(s.kubelet.worker.stage == Stage::none,
                        !kubeletShows && s.manager.cache.status.phase != Phase::Running &&
                            implies(sending(s), s.manager.writer.status.phase != Phase::Running));
       }},
      {"running-is-settled", "In a Running status, no entry gives cause for Pending.", nullptr,
       [](const Config& m, const State& s, std::size_t i) {
         return implies(hasNoExcuse(m, s, i), inLiveCopies(s, [&](const Status& status) {
                          return implies(status.phase == Phase::Running,
                                         isSettled(m, s, status, i));
                        }));
       }},
      {"settled-stays-settled",
       "An entry that gives none in one status gives none in the newer ones.", nullptr,
       [](const Config& m, const State& s, std::size_t i) {
         const Bool inApi = isSettled(m, s, s.api.status, i);
         const Bool inSnapshot = isSettled(m, s, s.manager.writer.status, i);
         return implies(
             hasNoExcuse(m, s, i),
             implies(inApi && sending(s), inSnapshot) &&
                 implies(s.manager.cache.present && (inApi || (sending(s) && inSnapshot)),
                         isSettled(m, s, s.manager.cache.status, i)));
       }},
      {"shown-run-is-recorded",
       "A run that is shown has a record, as do the init containers before it, unless the pod has "
       "been cleaned up.",
       nullptr,
       [](const Config& m, const State& s, std::size_t i) {
         const Bool unshown =
             inLiveCopies(s, [&](const Status& status) { return !hasRun(status.containers[i]); });
         const Bool counts = m.role(i) == Role::app
                                 ? hasNoExcuse(m, s, i)
                                 : m.role(i) == Role::sidecar && inFirstSandbox(s);
         return implies(
             counts && !unshown, inBothRuntimes(s, [&](const Runtime& runtime) {
               return (hasRun(runtime.containers[i]) || isCleanedUp(s, runtime.containers[i])) &&
                      (s.node.lostSandbox || s.node.lostRecord || initsAreDone(m, s, runtime, i));
             }));
       }},
      {"seen-run-is-recorded", "So does a run that the worker has seen.", nullptr,
       [](const Config& m, const State& s, std::size_t i) {
         const Record& record = s.node.runtime.containers[i];
         return implies(hasNoExcuse(m, s, i) && lookIsCurrent(s.kubelet.worker) &&
                            hasRun(s.kubelet.worker.seen.containers[i]),
                        hasRun(record) || isCleanedUp(s, record));
       }},
      {"current-look-misses-no-record",
       "No record is made between a look at the runtime and its report.", nullptr,
       [](const Config&, const State& s, std::size_t i) {
         return implies(lookIsCurrent(s.kubelet.worker) && s.node.runtime.containers[i].exists(),
                        s.kubelet.worker.seen.containers[i].exists());
       }},
      {"init-runs-once-in-a-sandbox",
       "In the first sandbox, an init container that runs or has succeeded is not started again.",
       nullptr,
       [](const Config& m, const State& s, std::size_t i) {
         const Worker& worker = s.kubelet.worker;
         const Record& record = s.node.runtime.containers[i];
         const Record& seen = worker.seen.containers[i];
         return implies(
             m.role(i) == Role::init && inFirstSandbox(s),
             implies(
                 isZero(record.exit) || record.running(),
                 (worker.plan.containers[i].start == Starting::no || worker.plan.createSandbox) &&
                     implies(lookIsCurrent(worker), seen.running() || isZero(seen.exit))) &&
                 implies(lookIsCurrent(worker) && isZero(seen.exit),
                         isZero(record.exit) || isCleanedUp(s, record)));
       }},
      {"record-follows-init-records",
       "There, a container is planned or recorded only while the init containers before it are "
       "recorded as done.",
       nullptr,
       [](const Config& m, const State& s, std::size_t i) {
         return implies(inFirstSandbox(s),
                        implies(s.kubelet.worker.plan.containers[i].start != Starting::no,
                                initsAreDone(m, s, s.node.runtime, i)) &&
                            inBothRuntimes(s, [&](const Runtime& runtime) {
                              return implies(runtime.containers[i].exists(),
                                             initsAreDone(m, s, runtime, i));
                            }));
       }},
      {"first-sandbox-holds-all",
       "There, every record is of that sandbox, and it is ready while anything runs.", nullptr,
       [](const Config&, const State& s, std::size_t i) {
         const Plan& plan = s.kubelet.worker.plan;
         return implies(inFirstSandbox(s),
                        implies(plan.stopSandbox && s.node.runtime.containers[i].running(),
                                plan.containers[i].kill) &&
                            inBothRuntimes(s, [&](const Runtime& runtime) {
                              const Record& record = runtime.containers[i];
                              return implies(record.exists(), record.inSandbox) &&
                                     implies(record.running(), runtime.sandboxReady);
                            }));
       }},
      {"removal-follows-a-quiet-look",
       "A record that is gone was not seen beside a container that runs.", nullptr,
       [](const Config&, const State& s, std::size_t i) {
         const Worker& worker = s.kubelet.worker;
         const Bool unshown =
             inLiveCopies(s, [&](const Status& status) { return !hasRun(status.containers[i]); });
         return implies(inFirstSandbox(s) && lookIsCurrent(worker) && !unshown &&
                            !worker.seen.containers[i].exists(),
                        !worker.seen.anyRunning());
       }},
      {"settled-is-pending-only-after-loss",
       "Such a status is Pending only while the pod initializes again after a loss.",
       [](const Config& m, const State& s) {
         const auto& [cache, writer] = s.manager;
         const Bool writesPhase = writer.awaiting == Request::get ||
                                  (writer.awaiting == Request::patch && writer.patchesPhase);
         return implies(isUnfinished(s),
                        implies(cache.present, pendingIsExcused(m, s, cache.status)) &&
                            implies(writesPhase, pendingIsExcused(m, s, writer.status)));
       }},
  };
}

}  // namespace podproof::proofs
