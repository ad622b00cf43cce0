#include "model/api/server.hpp"

#include "model/kubelet/container_helpers.hpp"
#include "model/kubelet/status_manager.hpp"

namespace podproof::model {
namespace {

constexpr const char* goCreate =
    "staging/src/k8s.io/apiserver/pkg/registry/generic/registry/store.go:Create";
constexpr const char* goUpdate =
    "staging/src/k8s.io/apiserver/pkg/registry/generic/registry/store.go:Update";
constexpr const char* goDelete =
    "staging/src/k8s.io/apiserver/pkg/registry/generic/registry/store.go:Delete";

constexpr const char* goEvict = "pkg/registry/core/pod/storage/eviction.go:Create";

/// ValidateContainerStateTransition lets this entry be followed only by a terminated one.
Bool apiKeepsTerminated(const Config& m, std::size_t i, const ContainerStatus& entry) {
  const ContainerShape& shape = m.pod.containers[i];
  if (m.role(i) == Role::ephemeral) return entry.terminated();
  const Switch knows = m.initializes(i) ? Switch::apiKnowsInitPolicy : Switch::apiKnowsOwnPolicy;
  if (!m.has(knows) || m.canRestartAll() || shape.role == Role::sidecar)
    return mustStayTerminated(m, i, entry, m.has(Switch::sidecarMayRevive));
  // It reads the spec, whatever an older kubelet makes of that.
  const auto named = [&](Exit exit) { return entry.exit == exit; };
  return entry.terminated() && !restartsUnder(shape.policy.value_or(m.pod.policy), entry.exit) &&
         !anyOf(shape.restartOn, named) && !anyOf(shape.restartAllOn, named);
}

Bool refusesTransition(const Config& m, const Status& before, const Status& after) {
  return m.has(Switch::apiTransitionCheck) && anyOf(m.all(), [&](std::size_t i) {
           return apiKeepsTerminated(m, i, before.containers[i]) && isRevived(after.containers[i]);
         });
}

}  // namespace

void deletePod(State& s, const Bool& forced) {
  Api& api = s.api;
  // A pod that is terminal when it is first deleted, or on no node, gets no grace period.
  when(forced || (api.life == Life::live && (api.status.terminal() || !api.bound())), [&] {
    api.life = pick(api.finalizer, Life::expired, Life::gone);
  }).orWhen(api.life == Life::live, [&] { api.life = Life::terminating; });
}

bool carriesVersion(const Config& m) {
  return !m.has(Switch::patchStatus) || m.has(Switch::patchCarriesVersion);
}

Sym<Reply> applyPatch(const Config& m, State& s) {
  Api& api = s.api;
  const Writer& writer = s.manager.writer;
  Sym<Reply> reply = Reply::ok;
  when(api.replaced && !carriesVersion(m) && !m.has(Switch::patchCarriesUID),
       [&] {
         api.replacementWritten = true;
         reply = Reply::otherUid;
       })
      .orWhen(!api.present(), [&] { reply = pick(api.replaced, Reply::conflict, Reply::notFound); })
      .orWhen(carriesVersion(m) && api.changedSinceGet, [&] { reply = Reply::conflict; })
      .orWhen(refusesTransition(m, api.status, writer.status), [&] { reply = Reply::error; })
      .otherwise([&] {
        Status patched = writer.status;
        patched.phase = pick(writer.patchesPhase, patched.phase, api.status.phase);
        patched.ready = pick(writer.patchesReady, patched.ready, api.status.ready);
        patched.disruptionTarget = patched.disruptionTarget || api.status.disruptionTarget;
        patched.gate = api.status.gate;
        api.status = patched;
      });
  return reply;
}

Sym<Reply> applyDelete(State& s) {
  Sym<Reply> reply =
      pick(s.api.present(), Reply::ok, pick(s.api.replaced, Reply::conflict, Reply::notFound));
  when(s.api.present(), [&] { deletePod(s, true); });
  return reply;
}

void addEvictionApiSteps(const Config& m, Steps& steps) {
  if (!m.allows(Fault::evictionApi)) return;
  steps.fault(Fault::evictionApi,
              {"client.evict", actor::client, "evicts the pod through the Eviction API", goEvict},
              [&m](State& s) {
                require(s.api.present() && !s.api.evicting);
                s.api.evicting = true;
                if (m.has(Switch::apiDisruptionTarget)) s.api.status.disruptionTarget = true;
              });

  steps.must({"api.delete-evicted", actor::apiServer, "deletes the pod that it evicts", goEvict},
             [](State& s) {
               require(s.api.evicting);
               s.api.evicting = false;
               deletePod(s, false);
             });
}

void addClientSteps(const Config& m, Steps& steps) {
  steps.fault(Fault::gracefulDelete, {"client.delete", actor::client, "deletes the pod", goDelete},
              [](State& s) {
                require(s.api.life == Life::live && !s.api.evicting);
                deletePod(s, false);
              });

  steps.fault(
      Fault::gracefulDelete,
      {"client.delete-with-finalizer", actor::client,
       "deletes the pod with a finalizer on it, as foreground or orphan deletion does", goDelete},
      [](State& s) {
        require(s.api.life == Life::live && !s.api.finalizer);
        s.api.finalizer = true;
        deletePod(s, false);
      });

  steps.fault(
      Fault::forceDelete,
      {"client.force-delete", actor::client, "deletes the pod with grace period 0", goDelete},
      [](State& s) {
        require(s.api.life.in(Life::live, Life::terminating));
        deletePod(s, true);
      });

  steps.fault(Fault::recreate,
              {"client.recreate", actor::client, "replaces the pod with another of the same name",
               goCreate},
              [](State& s) {
                require(!s.api.replaced);
                s.api.life = Life::gone;
                s.api.replaced = true;
              });

  steps.may({"client.remove-finalizer", actor::client, "removes the finalizer", goUpdate},
            [](State& s) {
              require(s.api.finalizer && s.api.life.in(Life::terminating, Life::expired));
              s.api.finalizer = false;
              when(s.api.life == Life::expired, [&] { s.api.life = Life::gone; });
            });

  if (m.pod.readinessGate) {
    steps.may(
        {"client.flip-gate", actor::client, "changes the readiness gate's condition", goUpdate},
        [](State& s) {
          require(s.api.present());
          s.api.status.gate = !s.api.status.gate;
        });
  }
}

}  // namespace podproof::model
