// What clients ask of the API server. Its answers to the kubelet are in sending.cpp.
#include "model/steps.hpp"

namespace podproof::model {

void deletePod(State& s, const Bool& forced) {
  Api& api = s.api;
  // A pod that is terminal when it is first deleted gets no grace period.
  when(forced || (api.life == Life::live && api.status.terminal()), [&] {
    api.life = pick(api.finalizer, Life::expired, Life::gone);
  }).orWhen(api.life == Life::live, [&] { api.life = Life::terminating; });
}

void addApiSteps(const Config& m, Steps& steps) {
  if (m.pod.isStatic) {
    steps.fault(Fault::gracefulDelete,
                {"node.remove-manifest", actor::node, "loses the static pod's file"}, [](State& s) {
                  require(!s.node.manifestRemoved);
                  s.node.manifestRemoved = true;
                });
  }

  steps.fault(Fault::gracefulDelete, {"client.delete", actor::client, "deletes the pod"},
              [](State& s) {
                require(s.api.life == Life::live);
                deletePod(s, false);
              });

  steps.fault(Fault::gracefulDelete,
              {"client.delete-with-finalizer", actor::client,
               "deletes the pod with a finalizer on it, as foreground or orphan deletion does"},
              [](State& s) {
                require(s.api.life == Life::live && !s.api.finalizer);
                s.api.finalizer = true;
                deletePod(s, false);
              });

  steps.fault(Fault::forceDelete,
              {"client.force-delete", actor::client, "deletes the pod with grace period 0"},
              [](State& s) {
                require(s.api.life.in(Life::live, Life::terminating));
                deletePod(s, true);
              });

  steps.fault(Fault::recreate,
              {"client.recreate", actor::client, "replaces the pod with another of the same name"},
              [](State& s) {
                require(!s.api.replaced);
                s.api.life = Life::gone;
                s.api.replaced = true;
              });

  steps.may({"client.remove-finalizer", actor::client, "removes the finalizer"}, [](State& s) {
    require(s.api.finalizer && s.api.life.in(Life::terminating, Life::expired));
    s.api.finalizer = false;
    when(s.api.life == Life::expired, [&] { s.api.life = Life::gone; });
  });

  if (m.pod.readinessGate) {
    steps.may({"client.flip-gate", actor::client, "changes the readiness gate's condition"},
              [](State& s) {
                require(s.api.present());
                s.api.status.gate = !s.api.status.gate;
              });
  }
}

}  // namespace podproof::model
