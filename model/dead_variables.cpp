// Zeroing what will not be read again makes states equal that differ only in their past.
#include "model/steps.hpp"

namespace podproof::model {
namespace {

/// Clears `part` where `dead` holds.
template <class Part, class Dead>
void zero(const State& before, State& s, Part part, Dead dead) {
  // It was done before this step, so a step that touches neither needs no code for it.
  if (dead(before).id() == dead(s).id() && ir::flatten(part(before)) == ir::flatten(part(s)))
    return;
  when(dead(s), [&] { ir::clear(part(s)); });
}

Bool reportsAgain(const Config& m, const Worker& worker) {
  return worker.round.in(Round::taken, Round::cleaning) ||
         (m.has(Switch::workerStages) && worker.round.in(Round::stopping, Round::sandboxStopped)) ||
         (!skipsPendingUpdate(m) && worker.round == Round::reportedStopped);
}

}  // namespace

void zeroDeadVariables(const Config& m, const State& before, State& after) {
#define ZERO(part, dead)                                      \
  zero(                                                       \
      before, after, [](auto& s) -> auto& { return s.part; }, \
      [&](const State& s) { return dead; })
  ZERO(kubelet.worker.pod, !reportsAgain(m, s.kubelet.worker));
  ZERO(kubelet.worker.next, !s.kubelet.worker.pending);
  ZERO(kubelet.worker.takenAs, s.kubelet.worker.round != Round::taken);
  ZERO(kubelet.worker.fresh, !s.kubelet.worker.round.in(Round::idle, Round::taken));
  ZERO(kubelet.worker.seen, !s.kubelet.worker.fresh);
  ZERO(kubelet.containers, s.kubelet.worker.stage == Stage::finished);
  ZERO(api.changedSinceGet, s.manager.writer.awaiting != Request::patch);
  ZERO(api.status, !s.api.present());
  ZERO(api.finalizer, !s.api.present());
  ZERO(api.collected, !s.api.present());
#undef ZERO
}

}  // namespace podproof::model
