// kuberuntime/kuberuntime_gc.go and pod_container_deletor.go: how the records of containers that
// have ended are removed.
#include "model/kubelet/kuberuntime.hpp"
#include "model/kubelet/pod_workers.hpp"
#include "model/node/losses.hpp"
#include "model/node/runtime.hpp"

namespace podproof::model {
namespace {

constexpr const char* goEvictContainers =
    "pkg/kubelet/kuberuntime/kuberuntime_gc.go:evictContainers";

Bool isRemovable(const Config& m, const State& s, std::size_t i) {
  const Record& record = s.node.runtime.containers[i];
  // An instance that is being started is too young for the garbage collector.
  return record.exists() && !record.running() && shouldPodContentBeRemoved(m, s) &&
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
             about(m, "removes the record of an earlier run of {}", i), goEvictContainers},
            [i](State& s) {
              Record& record = s.node.runtime.containers[i];
              // The garbage collector keeps the newest record that does not run. It can have chosen
              // while the instance that runs now was only created.
              require(record.previous != Exit::none || record.followsUnstarted);
              // One that never ran can outlast the others: no exit makes the kubelet remove it.
              record.followsUnstarted = record.followsUnstarted && record.previous != Exit::none;
              record.previous = Exit::none;
              noteLoss(s, i, !record.exited() && !record.running());
            });

  steps.may({named(m, "kubelet.remove-newest", i), actor::kubelet,
             about(m, "removes the newest record of {}, which uncovers an earlier run", i),
             "pkg/kubelet/pod_container_deletor.go:deleteContainersInPod"},
            [&m, i](State& s) {
              Record& record = s.node.runtime.containers[i];
              require(!m.has(Switch::recordsKeptUntilStopped) && isRemovable(m, s, i) &&
                      (record.previous != Exit::none || record.followsUnstarted));
              s.node.containers[i].logged = record.restarts;
              noteLoss(s, i, isEvicted(s));
              const Bool neverRan = record.previous.in(Exit::invented, Exit::none);
              record.followsUnstarted = record.followsUnstarted && !neverRan;
              record.state = pick(neverRan, Recorded::created, Recorded::exited);
              record.exit = pick(neverRan, Exit::none, record.previous);
              record.previous = Exit::none;
              record.restarts = preceding(record.restarts, 0, m.countLimit(), 0);
              record.instance = preceding(record.instance, 1, m.countLimit(), lastInstance(m));
            });

  steps.must({named(m, "kubelet.remove", i), actor::kubelet,
              about(m, "removes the records of {}", i), goEvictContainers},
             [&m, i](State& s) {
               require(isRemovable(m, s, i));
               ir::clear(s.node.runtime.containers[i]);
               s.node.containers[i].logged = 0;
               noteLoss(s, i, isEvicted(s));
             });
}

}  // namespace podproof::model
