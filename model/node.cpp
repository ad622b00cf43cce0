// What befalls a pod on its node.
#include "model/steps.hpp"

namespace podproof::model {
namespace {

void restartKubelet(const Config& m, State& s) {
  ir::clear(s.kubelet);
  callManager(m, s, Call(CallKind::restart, m.pod.containers.size()));
}

void loseSandbox(State& s) {
  s.node.lostSandbox = s.node.lostSandbox || s.node.runtime.sandboxReady;
  s.node.runtime.sandboxReady = false;
}

void loseRecords(State& s, std::size_t i) {
  endProcess(s, i, Exit::error);
  ir::clear(s.node.runtime.containers[i]);
  noteLoss(s, i, true);
}

void cutPower(const Config& m, State& s) {
  restartKubelet(m, s);
  loseSandbox(s);
  for (const std::size_t i : m.all()) endProcess(s, i, Exit::rebooted);
}

void addRestartSteps(const Config& m, Steps& steps) {
  // A container younger than 10 s is probed like a new one even where results are carried over.
  for (const bool soon : {false, true}) {
    if (soon && !m.has(Switch::keepReadyOnRestart)) continue;
    steps.fault(Fault::kubeletRestart,
                {soon ? "kubelet.restart-soon" : "kubelet.restart", actor::kubelet,
                 soon ? "restarts, just after the containers started" : "restarts"},
                [&m, soon](State& s) {
                  require(s.kubelet.informer.known != Known::notYet && s.node.power == Power::on);
                  restartKubelet(m, s);
                  if (soon) return;
                  for (Record& record : s.node.runtime.containers)
                    record.predatesKubelet = record.running();
                });
  }

  steps.fault(Fault::reboot, {"node.reboot", actor::node, "reboots"}, [&m](State& s) {
    require(s.kubelet.informer.known != Known::notYet || s.node.runtime.sandboxReady ||
            s.node.power == Power::off);
    cutPower(m, s);
    s.node.power = Power::on;
  });

  steps.may({"node.power-off", actor::node, "powers off, whether or not the kubelet is done"},
            [&m](State& s) {
              require(m.allows(Fault::shutdown) && s.node.power == Power::shuttingDown);
              cutPower(m, s);
              s.node.power = Power::off;
            });
}

void addLossSteps(const Config& m, Steps& steps) {
  steps.fault(
      Fault::sandboxLoss,
      {"runtime.stop-sandbox", actor::runtime, "has the pod's sandbox stopped from outside"},
      [](State& s) {
        require(s.node.runtime.sandboxReady);
        loseSandbox(s);
      });

  steps.fault(Fault::lostRecords,
              {"runtime.lose-pod", actor::runtime, "loses the sandbox and all its containers"},
              [&m](State& s) {
                require(s.node.runtime.anyRecord());
                loseSandbox(s);
                for (const std::size_t i : m.all()) loseRecords(s, i);
              });

  for (const std::size_t i : m.all()) {
    steps.fault(Fault::lostRecords,
                {named(m, "runtime.lose", i), actor::runtime, about(m, "loses container {}", i)},
                [i](State& s) {
                  require(s.node.runtime.containers[i].exists());
                  loseRecords(s, i);
                });

    steps.fault(Fault::lostRecords,
                {named(m, "runtime.lose-track", i), actor::runtime,
                 about(m, "loses track of {}, which dies", i)},
                [i](State& s) {
                  Record& record = s.node.runtime.containers[i];
                  require(record.running());
                  endProcess(s, i, Exit::error);
                  record.state = Recorded::unknown;
                  record.exit = Exit::none;
                  noteLoss(s, i, true);
                });

    steps.may({named(m, "runtime.write-off", i), actor::runtime,
               about(m, "is asked to stop {}, of which it lost track, and records an exit", i)},
              [&m, i](State& s) {
                Record& record = s.node.runtime.containers[i];
                require(m.allows(Fault::lostRecords) && record.state == Recorded::unknown &&
                        s.kubelet.worker.round.in(Round::acting, Round::stopping));
                record.state = Recorded::exited;
                record.exit = Exit::rebooted;
              });
  }
}

void requestKill(const Config& m, State& s, Reason reason, bool disruptionTarget) {
  Worker& worker = s.kubelet.worker;
  const Informer& informer = s.kubelet.informer;
  require(informer.known == Known::present && !m.pod.isStatic &&
          worker.kill.reason == Reason::none);
  if (m.has(Switch::workerStages)) {
    // Later than this the request changes nothing.
    require(worker.stage == Stage::sync ||
            (worker.stage == Stage::terminating &&
             worker.round.in(Round::idle, Round::taken, Round::acting)));
    dispatch(m, s);
    when(worker.stage == Stage::sync, [&] {
      worker.stage = Stage::terminating;
      worker.evicted = reason != Reason::Terminated;
    });
  } else {
    // The victim was active when it was chosen, but can have ended since.
    require(worker.stage == Stage::sync);
    worker.pending = true;
    worker.next = informer.pod;
  }
  worker.kill.reason = reason;
  worker.kill.disruptionTarget = disruptionTarget && m.has(Switch::kubeletDisruptionTarget);
}

void addKillSteps(const Config& m, Steps& steps) {
  steps.fault(Fault::eviction, {"kubelet.evict", actor::kubelet, "evicts the pod"},
              [&m](State& s) { requestKill(m, s, Reason::Evicted, true); });

  if (m.has(Switch::kubeletDisruptionTarget)) {
    steps.fault(Fault::eviction,
                {"kubelet.evict-over-limit", actor::kubelet,
                 "evicts the pod for passing its own storage limit"},
                [&m](State& s) { requestKill(m, s, Reason::Evicted, false); });
  }

  steps.fault(Fault::preemption,
              {"kubelet.preempt", actor::kubelet, "kills the pod to admit a critical one"},
              [&m](State& s) { requestKill(m, s, Reason::Preempting, true); });

  steps.fault(Fault::shutdown,
              {"node.shut-down", actor::node, "begins to shut down, so the kubelet kills the pod"},
              [&m](State& s) {
                require(m.has(Switch::gracefulShutdown) && s.node.power == Power::on);
                s.node.power = Power::shuttingDown;
                requestKill(m, s, Reason::Terminated, true);
              });

  steps.fault(Fault::deadline,
              {"node.pass-deadline", actor::node, "sees activeDeadlineSeconds pass"}, [](State& s) {
                require(!s.node.pastDeadline && s.manager.cache.present &&
                        s.kubelet.worker.stage != Stage::finished);
                s.node.pastDeadline = true;
              });
}

}  // namespace

void noteLoss(State& s, std::size_t i, const Bool& lost) {
  s.node.lostRecord = s.node.lostRecord || lost;
  s.node.containers[i].runLost = s.node.containers[i].runLost || lost;
}

void forgetLosses(State& s) {
  const Worker& worker = s.kubelet.worker;
  const Writer& writer = s.manager.writer;
  for (std::size_t i = 0; i < s.node.containers.size(); ++i) {
    const Record& record = s.node.runtime.containers[i];
    const auto shows = [&](const Status& status) { return status.containers[i].running(); };
    const Bool over =
        record.running() && shows(s.api.status) && shows(s.manager.cache.status) &&
        implies(writer.awaiting.in(Request::get, Request::patch), shows(writer.status)) &&
        implies(worker.fresh && worker.round.in(Round::idle, Round::taken),
                worker.seen.containers[i].running());
    s.node.containers[i].runLost = s.node.containers[i].runLost && !over;
  }
}

void addNodeSteps(const Config& m, Steps& steps) {
  addKillSteps(m, steps);
  addRestartSteps(m, steps);
  addLossSteps(m, steps);
}

}  // namespace podproof::model
