#include "model/kubelet/allocation_manager.hpp"

#include "model/kubelet/kubelet.hpp"
#include "model/kubelet/kuberuntime.hpp"

namespace podproof::model {
namespace {

constexpr const char* goHandleResize =
    "pkg/kubelet/allocation/allocation_manager.go:handlePodResourcesResize";
constexpr const char* goDoResize =
    "pkg/kubelet/kuberuntime/kuberuntime_manager.go:doPodResizeAction";

Bool isAllocated(const Config& m, const State& s) {
  return allOf(m.all(), [&](std::size_t i) {
    return s.node.sizes[i].allocated == s.kubelet.informer.pod.spec.containers[i].size;
  });
}

void allocate(const Config& m, State& s) {
  for (const std::size_t i : m.all())
    s.node.sizes[i].allocated = s.kubelet.informer.pod.spec.containers[i].size;
}

Bool isRequested(const State& s) {
  return s.kubelet.resizeRequest != ResizeRequest::none &&
         s.kubelet.informer.known == Known::present;
}

void addDecisionSteps(const Config& m, Steps& steps) {
  steps.must({"kubelet.accept-resize", actor::kubelet, "allocates the new size", goHandleResize},
             [&m](State& s) {
               require(isRequested(s));
               allocate(m, s);
               s.kubelet.resizeRequest = ResizeRequest::none;
               s.kubelet.resize = {ResizePending::none, ResizeProgress::ongoing};
               dispatch(m, s);
             });

  for (const ResizePending reason : {ResizePending::Deferred, ResizePending::Infeasible}) {
    const bool deferred = reason == ResizePending::Deferred;
    steps.may({deferred ? "kubelet.defer-resize" : "kubelet.refuse-resize", actor::kubelet,
               deferred ? "has no room for the new size now" : "can never fit the new size",
               goHandleResize},
              [=, &m](State& s) {
                require(isRequested(s));
                s.kubelet.resizeRequest = deferred ? ResizeRequest::queued : ResizeRequest::none;
                s.kubelet.resize.pending = reason;
                dispatch(m, s);
              });
  }
}

void addActuationSteps(const Config& m, Steps& steps) {
  const auto actuate = [&m](bool works) {
    return [&m, works](State& s) {
      require(isNextToResize(s));
      for (const std::size_t i : m.all()) {
        Bool& planned = s.kubelet.worker.plan.containers[i].resize;
        when(works && planned,
             [&] { s.node.sizes[i].actuated = s.kubelet.worker.pod.spec.containers[i].size; });
        planned = false;
      }
      if (!works) s.kubelet.resize.progress = ResizeProgress::Error;
    };
  };
  steps.must({"worker.resize", actor::worker, "resizes what runs", goDoResize}, actuate(true));
  steps.may({"worker.fail-resize", actor::worker, "fails to resize what runs", goDoResize},
            actuate(false));
}

}  // namespace

bool isResizable(const Config& m, std::size_t i) {
  return m.resizes() && (m.serves(i) || (m.role(i) == Role::init && m.has(Switch::initResized)));
}

void admit(const Config& m, State& s) {
  const PodCopy& pod = s.kubelet.informer.pod;
  const bool asked = m.resizes() || (m.has(Switch::rejectedPodNotUpdated) &&
                                     m.allows(Fault::rejection) && !m.has(Switch::admittedOnce));
  if (!asked) return;
  s.kubelet.resize = pod.status.resize;
  when(!pod.terminal(), [&] {
    when(!s.node.admitted, [&] { allocate(m, s); }).orWhen(!isAllocated(m, s), [&] {
      s.kubelet.resizeRequest = ResizeRequest::queued;
    });
    s.node.admitted = true;
  });
}

void noteResize(const Config& m, State& s, const Spec& old) {
  const Bool resized = anyOf(m.all(), [&](std::size_t i) {
    return old.containers[i].size != s.kubelet.informer.pod.spec.containers[i].size;
  });
  when(m.resizes() && resized && s.node.admitted, [&] {
    const Bool reverted = isAllocated(m, s);
    s.kubelet.resizeRequest = pick(reverted, ResizeRequest::none, ResizeRequest::arrived);
    when(reverted, [&] { s.kubelet.resize.pending = ResizePending::none; });
  });
}

Bool needsResize(const Config& m, const State& s, std::size_t i) {
  const Worker& worker = s.kubelet.worker;
  return isResizable(m, i) && worker.seen.containers[i].running() &&
         s.node.sizes[i].actuated != worker.pod.spec.containers[i].size;
}

void judgeResizeProgress(const Config& m, State& s) {
  if (!m.resizes()) return;
  Sym<ResizeProgress>& progress = s.kubelet.resize.progress;
  when(!anyOf(m.all(), [&](std::size_t i) { return needsResize(m, s, i); }), [&] {
    progress = ResizeProgress::none;
  }).orWhen(progress == ResizeProgress::none, [&] { progress = ResizeProgress::ongoing; });
}

void addResizeSteps(const Config& m, Steps& steps) {
  if (!m.resizes()) return;
  addDecisionSteps(m, steps);
  addActuationSteps(m, steps);
}

}  // namespace podproof::model
