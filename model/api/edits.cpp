#include "model/api/edits.hpp"

#include "model/kubelet/allocation_manager.hpp"

namespace podproof::model {
namespace {

constexpr const char* goUpdatePod =
    "staging/src/k8s.io/apiserver/pkg/registry/generic/registry/store.go:Update";

/// Three variants in a ring are enough to change to a new value, and back to the one before.
void addChange(const Config& m, Steps& steps, Fault fault, std::size_t i,
               bool needsRestart = false) {
  const bool image = fault == Fault::imageChange;
  const std::string what = image ? "image" : "size";
  for (const bool back : {false, true}) {
    if (back && (m.bounds.faults.at(fault) == 1 || m.bounds.mostFaults() == 1)) continue;
    steps.fault(fault,
                {named(m,
                       (back ? "client.restore-" : "client.change-") + what +
                           (needsRestart ? "-to-restart" : ""),
                       i),
                 actor::client,
                 about(m,
                       "changes the " + what + " of {}" + (back ? " again" : "") +
                           (needsRestart ? ", in a way that needs a restart" : ""),
                       i),
                 goUpdatePod},
                [=, &m](State& s) {
                  require(s.api.present());
                  ContainerSpec& spec = s.api.spec.containers[i];
                  Count& variant = image ? spec.image : spec.size;
                  Count next;
                  for (int now = 0; now < specVariants; ++now)
                    next = pick(variant == now, Count((now + (back ? 2 : 1)) % specVariants), next);
                  variant = next;
                  if (!image) spec.sizeNeedsRestart = needsRestart;
                  raiseGeneration(m, s);
                });
  }
}

}  // namespace

void raiseGeneration(const Config& m, State& s) {
  if (m.tracksGeneration())
    s.api.spec.generation = incremented(s.api.spec.generation, generationLimit);
}

void addEditSteps(const Config& m, Steps& steps) {
  for (const std::size_t i : m.all()) {
    if (m.role(i) != Role::ephemeral) {
      if (m.changesImages()) addChange(m, steps, Fault::imageChange, i);
      if (isResizable(m, i)) addChange(m, steps, Fault::resize, i);
      if (isResizable(m, i) && m.pod.containers[i].resizePolicy == ResizePolicy::byResource)
        addChange(m, steps, Fault::resize, i, true);
    } else if (m.has(Switch::ephemeralContainers) && !m.pod.isStatic) {
      steps.may({named(m, "client.add", i), actor::client,
                 about(m, "adds the ephemeral container {}", i), goUpdatePod},
                [&m, i](State& s) {
                  require(s.api.present() && !s.api.spec.containers[i].added);
                  s.api.spec.containers[i].added = true;
                  raiseGeneration(m, s);
                });
    }
  }
}

void addSchedulingSteps(const Config& m, Steps& steps) {
  if (m.placement() == Placement::bound) return;
  steps.may(
      {"client.remove-scheduling-gate", actor::client, "removes the scheduling gate", goUpdatePod},
      [&m](State& s) {
        require(m.placement() == Placement::gated && s.api.present() &&
                s.api.placement == Placement::gated);
        s.api.placement = Placement::unbound;
        raiseGeneration(m, s);
      });

  steps.must({"scheduler.bind", actor::scheduler, "binds the pod to the node",
              "pkg/registry/core/pod/storage/storage.go:assignPod"},
             [](State& s) {
               require(s.api.life == Life::live && s.api.placement == Placement::unbound);
               s.api.placement = Placement::bound;
             });

  steps.must({"pod-gc.fail-unscheduled", actor::podCollector,
              "fails a deleted pod that was never scheduled",
              "pkg/controller/podgc/gc_controller.go:gcUnscheduledTerminating"},
             [&m](State& s) {
               require(m.has(Switch::podGCMarksFailed) && s.api.life == Life::expired &&
                       !s.api.bound() && !s.api.status.terminal());
               s.api.status.phase = Phase::Failed;
               s.api.status.observedGeneration = s.api.spec.generation;
             });
}

}  // namespace podproof::model
