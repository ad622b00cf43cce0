// Zeroing what will not be read again makes states equal that differ only in their past.
#include "model/steps.hpp"

namespace podproof::model {

void zeroDeadVariables(const Config& m, State& s) {
  Worker& worker = s.kubelet.worker;
  const Bool reportsAgain =
      worker.round.in(Round::taken, Round::cleaning) ||
      (m.has(Switch::workerStages) && worker.round.in(Round::stopping, Round::sandboxStopped)) ||
      (!skipsPendingUpdate(m) && worker.round == Round::reportedStopped);
  when(!reportsAgain, [&] { ir::clear(worker.pod); });
  when(!worker.pending, [&] { ir::clear(worker.next); });
  when(worker.round != Round::taken, [&] { worker.takenAs = Stage::none; });
  when(!(worker.fresh && worker.round.in(Round::idle, Round::taken)), [&] {
    worker.fresh = false;
    ir::clear(worker.seen);
  });
  when(worker.stage == Stage::finished, [&] { ir::clear(s.kubelet.containers); });

  when(s.manager.writer.awaiting != Request::patch, [&] { s.api.changedSinceGet = false; });
  when(!s.api.present(), [&] {
    ir::clear(s.api.status);
    s.api.finalizer = s.api.collected = false;
  });
}

}  // namespace podproof::model
