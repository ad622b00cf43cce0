#include "model/node/losses.hpp"

#include "model/node/runtime.hpp"

namespace podproof::model {
namespace {

void loseRecords(State& s, std::size_t i) {
  endProcess(s, i, Exit::error);
  ir::clear(s.node.runtime.containers[i]);
  noteLoss(s, i, true);
}

}  // namespace

void loseSandbox(State& s) {
  s.node.lostSandbox = s.node.lostSandbox || s.node.runtime.sandboxReady;
  s.node.runtime.sandboxReady = false;
}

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

void addLossSteps(const Config& m, Steps& steps) {
  steps.fault(Fault::sandboxLoss,
              {"runtime.stop-sandbox", actor::runtime, "has the pod's sandbox stopped from outside",
               notKubernetes},
              [](State& s) {
                require(s.node.runtime.sandboxReady);
                loseSandbox(s);
              });

  steps.fault(Fault::lostRecords,
              {"runtime.lose-pod", actor::runtime, "loses the sandbox and all its containers",
               notKubernetes},
              [&m](State& s) {
                require(s.node.runtime.anyRecord());
                loseSandbox(s);
                for (const std::size_t i : m.all()) loseRecords(s, i);
              });

  for (const std::size_t i : m.all()) {
    steps.fault(Fault::lostRecords,
                {named(m, "runtime.lose", i), actor::runtime, about(m, "loses container {}", i),
                 notKubernetes},
                [i](State& s) {
                  require(s.node.runtime.containers[i].exists());
                  loseRecords(s, i);
                });

    steps.fault(Fault::lostRecords,
                {named(m, "runtime.lose-track", i), actor::runtime,
                 about(m, "loses track of {}, which dies", i), notKubernetes},
                [i](State& s) {
                  Record& record = s.node.runtime.containers[i];
                  require(record.running());
                  endProcess(s, i, Exit::error);
                  record.state = Recorded::unknown;
                  record.exit = Exit::none;
                  noteLoss(s, i, true);
                });

    steps.may({named(m, "runtime.write-off", i), actor::runtime,
               about(m, "is asked to stop {}, of which it lost track, and records an exit", i),
               notKubernetes},
              [&m, i](State& s) {
                Record& record = s.node.runtime.containers[i];
                require(m.allows(Fault::lostRecords) && record.state == Recorded::unknown &&
                        s.kubelet.worker.round.in(Round::acting, Round::stopping));
                record.state = Recorded::exited;
                record.exit = Exit::rebooted;
              });
  }
}

void addManifestStep(const Config& m, Steps& steps) {
  if (!m.pod.isStatic) return;
  steps.fault(Fault::gracefulDelete,
              {"node.remove-manifest", actor::node, "loses the static pod's file", notKubernetes},
              [](State& s) {
                require(!s.node.manifestRemoved);
                s.node.manifestRemoved = true;
              });
}

}  // namespace podproof::model
