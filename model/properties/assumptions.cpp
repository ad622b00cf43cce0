#include "model/properties/properties.hpp"

namespace podproof::model {
namespace {

using Entry = const ContainerStatus&;

Bool phaseOnlyAdvances(const Config&, const Transition& t) {
  const Status& before = t.before.api.status;
  const Status& after = t.after.api.status;
  const Bool skipsRunning = before.phase == Phase::Pending && after.phase == Phase::Succeeded;
  return !returnsToPending(t) &&
         implies(stays(t),
                 !skipsRunning && implies(before.terminal(), before.phase == after.phase));
}

Bool failedMeansOneFailed(const Config&, const State& s) {
  const Status& status = s.api.status;
  return implies(status.phase == Phase::Failed,
                 allOf(status.containers, [](Entry entry) { return !entry.running(); }) &&
                     anyOf(status.containers,
                           [](Entry entry) { return entry.stopped() && !isZero(entry.code()); }));
}

Bool neverMeansNoRestart(const Config& m, const State& s) {
  return allOf(m.all(), [&](std::size_t i) {
    return implies(!m.canRestart(i) && !m.canRestartAll(), !s.node.containers[i].ranAgain);
  });
}

Bool readyMatchesContainers(const Config& m, const State& s) {
  const Status& status = s.api.status;
  return m.pod.readinessGate || status.containersReady == Condition::absent ||
         status.ready == status.containersReady;
}

Bool readyImpliesStarted(const Config& m, const State& s) {
  return allOf(m.all(), [&](std::size_t i) {
    Entry entry = s.api.status.containers[i];
    return implies(m.serves(i) && entry.ready, entry.started);
  });
}

Bool unreadyConverges(const Config& m, const State& s) {
  const Bool down = anyOf(m.all(), [&](std::size_t i) {
    return m.serves(i) && s.node.containers[i].lastRun != Run::running;
  });
  return implies(down && s.api.present(), !s.api.status.isReady());
}

Bool lostNodeFailsPods(const Config&, const Transition& t) {
  return implies(t.step.actor == actor::podCollector && t.before.api.life != t.after.api.life,
                 t.before.api.status.terminal());
}

}  // namespace

std::vector<Property> assumptions() {
  const Standing assumption = Standing::assumption;
  return {
      {"no-return-to-pending", assumption, "A Running pod never becomes Pending again.", nullptr,
       [](const Config&, const Transition& t) { return !returnsToPending(t); }},
      {"phase-only-advances", assumption,
       "The phase goes from Pending through Running to Succeeded, or to Failed.", nullptr,
       phaseOnlyAdvances},
      {"success-is-final", assumption, "A pod that is shown as Succeeded never becomes Failed.",
       nullptr,
       [](const Config&, const Transition& t) {
         return implies(stays(t) && t.before.api.status.phase == Phase::Succeeded,
                        t.after.api.status.phase != Phase::Failed);
       }},
      {"failed-means-one-failed", assumption,
       "In a Failed pod no container is shown running, and one is shown failed.",
       failedMeansOneFailed},
      {"never-means-no-restart", assumption,
       "A container under the policy Never runs at most once.", neverMeansNoRestart},
      {"restart-count-monotonic", assumption, "A container's restartCount never falls.", nullptr,
       [](const Config& m, const Transition& t) {
         return eachEntry(m, t, [](Entry a, Entry b) {
           return b.state == Shown::absent || !(b.restarts < a.restarts);
         });
       }},
      {"last-state-kept", assumption, "A container's lastState is never cleared.", nullptr,
       [](const Config& m, const Transition& t) {
         return eachEntry(m, t, [](Entry a, Entry b) {
           return implies(a.last != Exit::none && b.state != Shown::absent, b.last != Exit::none);
         });
       }},
      {"container-statuses-kept", assumption, "A container's entry never vanishes from the status.",
       nullptr,
       [](const Config& m, const Transition& t) {
         return eachEntry(m, t, [](Entry a, Entry b) {
           return implies(a.state != Shown::absent, b.state != Shown::absent);
         });
       }},
      {"ready-matches-containers", assumption,
       "Without readiness gates, Ready equals ContainersReady.", readyMatchesContainers},
      {"ready-implies-started", assumption, "A container that is ready has started.",
       readyImpliesStarted},
      {"exit-code-truthful", assumption,
       "An error code comes from the runtime: 137 never stands for \"not known\".",
       [](const Config&, const State& s) {
         return allOf(s.api.status.containers, [](Entry entry) {
           return entry.exit != Exit::lost && entry.last != Exit::lost;
         });
       }},
      {"lost-node-fails-pods", assumption,
       "A pod on a deleted node gets a terminal phase before it is removed.", nullptr,
       lostNodeFailsPods},
      {"gone-means-stopped", assumption, "A pod that has left the API no longer runs.",
       [](const Config&, const State& s) {
         return s.api.present() || !s.node.runtime.anyRunning();
       }},
      {"unready-converges", assumption, "A pod with a container that stays down stops being Ready.",
       nullptr, nullptr, unreadyConverges},
      {"cached-terminal-phase-immutable", assumption,
       "A terminal phase in the kubelet's status cache never changes.", nullptr,
       [](const Config&, const Transition& t) {
         const StatusCache& before = t.before.manager.cache;
         const StatusCache& after = t.after.manager.cache;
         return implies(before.status.terminal() && after.present && stays(t),
                        before.status.phase == after.status.phase);
       }},
  };
}

}  // namespace podproof::model
