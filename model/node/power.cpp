#include "model/node/power.hpp"

#include "model/kubelet/status_manager_steps.hpp"
#include "model/node/losses.hpp"
#include "model/node/runtime.hpp"

namespace podproof::model {
namespace {

void restartKubelet(const Config& m, State& s) {
  ir::clear(s.kubelet);
  callManager(m, s, Call(CallKind::restart, m.pod.containers.size()));
}

void cutPower(const Config& m, State& s) {
  restartKubelet(m, s);
  loseSandbox(s);
  for (const std::size_t i : m.all()) endProcess(s, i, Exit::rebooted);
}

}  // namespace

void addRestartSteps(const Config& m, Steps& steps) {
  // A container younger than 10 s is probed like a new one even where results are carried over.
  for (const bool soon : {false, true}) {
    if (soon && !m.has(Switch::keepReadyOnRestart)) continue;
    steps.fault(Fault::kubeletRestart,
                {soon ? "kubelet.restart-soon" : "kubelet.restart", actor::kubelet,
                 soon ? "restarts, just after the containers started" : "restarts",
                 "pkg/kubelet/kubelet.go:NewMainKubelet"},
                [&m, soon](State& s) {
                  require(s.kubelet.informer.known != Known::notYet && s.node.power == Power::on);
                  restartKubelet(m, s);
                  if (soon) return;
                  for (Record& record : s.node.runtime.containers)
                    record.predatesKubelet = record.running();
                });
  }

  steps.fault(Fault::reboot, {"node.reboot", actor::node, "reboots", notKubernetes},
              [&m](State& s) {
                require(s.kubelet.informer.known != Known::notYet || s.node.runtime.sandboxReady ||
                        s.node.power == Power::off);
                cutPower(m, s);
                s.node.power = Power::on;
              });

  steps.may({"node.power-off", actor::node, "powers off, whether or not the kubelet is done",
             notKubernetes},
            [&m](State& s) {
              require(m.allows(Fault::shutdown) && s.node.power == Power::shuttingDown);
              cutPower(m, s);
              s.node.power = Power::off;
            });
}

}  // namespace podproof::model
