// How the kubelet removes the records of containers that have ended.
#include "model/steps.hpp"

namespace podproof::model {
namespace {

Bool evicted(const State& s) {
  return s.kubelet.worker.evicted || s.kubelet.informer.pod.reason == Reason::Evicted;
}

/// Whether the records of all exited containers may go, the newest too.
Bool removesAllRecords(const Config& m, const State& s) {
  const Worker& worker = s.kubelet.worker;
  const Informer& informer = s.kubelet.informer;

  if (m.has(Switch::workerStages)) {
    const Bool stopped = worker.stage.in(Stage::terminated, Stage::finished);
    return (evicted(s) && implies(m.has(Switch::recordsKeptUntilStopped), stopped)) ||
           (worker.deleted && stopped);
  }
  const Bool looksQuiet = quiet(m, kubeletsStatus(s)) || allOf(m.apps(), [&](std::size_t i) {
                            return !s.node.runtime.containers[i].running();
                          });
  return evicted(s) || informer.known == Known::removed ||
         (m.has(Switch::deleteWaitsForContainers) && informer.pod.deleted && looksQuiet);
}

Bool isRemovable(const Config& m, const State& s, std::size_t i) {
  const Record& record = s.node.runtime.containers[i];
  // An instance that is being started is too young for the garbage collector.
  return record.exists() && !record.running() && removesAllRecords(m, s) &&
         s.kubelet.worker.plan.containers[i].start != Starting::launch;
}

/// One less, or `beforeFirst`.
Count preceding(const Count& count, int first, int last, int beforeFirst) {
  Count result = beforeFirst;
  for (int value = first + 1; value <= last; ++value)
    result = pick(count == value, Count(value - 1), result);
  return result;
}

}  // namespace

void addRemovalSteps(const Config& m, Steps& steps, std::size_t i) {
  steps.may({named(m, "kubelet.prune", i), actor::kubelet,
             about(m, "removes the record of an earlier run of {}", i)},
            [i](State& s) {
              Record& record = s.node.runtime.containers[i];
              // The garbage collector keeps the newest record that does not run. It can have chosen
              // while the instance that runs now was only created.
              require(record.previous != Exit::none);
              record.previous = Exit::none;
              noteLoss(s, i, !record.exited() && !record.running());
            });

  steps.may({named(m, "kubelet.remove-newest", i), actor::kubelet,
             about(m, "removes the newest record of {}, which uncovers an earlier run", i)},
            [&m, i](State& s) {
              Record& record = s.node.runtime.containers[i];
              require(!m.has(Switch::recordsKeptUntilStopped) && isRemovable(m, s, i) &&
                      record.previous != Exit::none);
              s.node.containers[i].logged = record.restarts;
              noteLoss(s, i, evicted(s));
              const Bool neverRan = record.previous == Exit::invented;
              record.state = pick(neverRan, Recorded::created, Recorded::exited);
              record.exit = pick(neverRan, Exit::none, record.previous);
              record.previous = Exit::none;
              record.restarts = preceding(record.restarts, 0, m.countLimit(), 0);
              record.instance = preceding(record.instance, 1, m.countLimit(), lastInstance(m));
            });

  steps.must(
      {named(m, "kubelet.remove", i), actor::kubelet, about(m, "removes the records of {}", i)},
      [&m, i](State& s) {
        require(isRemovable(m, s, i));
        ir::clear(s.node.runtime.containers[i]);
        s.node.containers[i].logged = 0;
        noteLoss(s, i, evicted(s));
      });
}

}  // namespace podproof::model
