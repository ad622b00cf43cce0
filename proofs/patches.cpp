#include "proofs/lemmas.hpp"

namespace podproof::proofs {

std::vector<Lemma> patchLemmas() {
  return {
      {"patch-has-what-differs",
       "A patch that would land holds the phase and Ready exactly where they differ from the "
       "API's.",
       [](const Config&, const State& s) {
         const Writer& writer = s.manager.writer;
         return implies(patchWouldLand(s),
                        writer.patchesPhase == (writer.status.phase != s.api.status.phase) &&
                            writer.patchesReady == (writer.status.ready != s.api.status.ready));
       }},
      {"patch-keeps-terminal-phase", "A patch that would land on a terminal phase has that phase.",
       [](const Config&, const State& s) {
         return implies(patchWouldLand(s) && s.api.status.terminal(),
                        s.manager.writer.status.phase == s.api.status.phase);
       }},
      {"terminal-patch-is-unready", "A merged status with a terminal phase is not Ready.",
       [](const Config&, const State& s) {
         const Writer& writer = s.manager.writer;
         return implies(writer.awaiting == Request::patch && writer.status.terminal(),
                        !writer.status.isReady());
       }},
  };
}

}  // namespace podproof::proofs
