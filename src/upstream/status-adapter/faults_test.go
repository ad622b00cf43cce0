package main

import (
	"context"
	"encoding/json"

	v1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/client-go/kubernetes"
	corev1 "k8s.io/client-go/kubernetes/typed/core/v1"
	"k8s.io/klog/v2"
	kubecontainer "k8s.io/kubernetes/pkg/kubelet/container"
	"k8s.io/kubernetes/pkg/kubelet/status"
)

// fault is planted around upstream's manager, in its calls or in its requests.
type fault struct {
	// Where difftest must catch it, and the guarantee that it breaks there, if any.
	suite, field, breaks string

	// Each edits its last argument.
	set   func(m status.Manager, pod *v1.Pod, next *v1.PodStatus)
	patch func(patch map[string]map[string]any)

	dropsTerminate, dropsReadiness, dropsDelete, neverStarts bool
}

func eachExit(status *v1.PodStatus, edit func(*v1.ContainerStateTerminated)) {
	for _, entry := range status.ContainerStatuses {
		if entry.State.Terminated != nil {
			edit(entry.State.Terminated)
		}
	}
}

var faults = map[string]fault{
	"terminate is dropped": {suite: "api-failures", field: "request", breaks: "deleted-pod-ends",
		dropsTerminate: true},
	"the delete is dropped": {suite: "api-failures", field: "statuses", breaks: "deleted-pod-ends",
		dropsDelete: true},
	"nothing is sent": {suite: "readiness", field: "request", breaks: "ready-converges",
		neverStarts: true},
	// The next status of the pod worker has the probe's result too.
	"readiness is dropped": {suite: "readiness", field: ".ready", dropsReadiness: true},
	"a patch has no uid": {suite: "reused-name", field: "request.uid",
		breaks: "status-belongs-to-uid",
		patch:  func(patch map[string]map[string]any) { delete(patch, "metadata") }},
	"a patch has no conditions": {suite: "readiness", field: "request.status.conditions",
		breaks: "ready-converges",
		patch: func(patch map[string]map[string]any) {
			delete(patch["status"], "conditions")
			delete(patch["status"], "$setElementOrder/conditions")
		}},
	"Running is sent as Unknown": {suite: "readiness", field: "request.status.phase",
		breaks: "phase-never-unknown",
		patch: func(patch map[string]map[string]any) {
			if patch["status"]["phase"] == "Running" {
				patch["status"]["phase"] = "Unknown"
			}
		}},
	"a stale status stays": {suite: "readiness", field: "statuses", breaks: "ready-converges",
		set: func(m status.Manager, pod *v1.Pod, next *v1.PodStatus) {
			if cached, ok := m.GetPodStatus(pod.UID); ok {
				*next = cached
			}
		}},
	"an error is exit 0": {suite: "one-code-restarts", field: "exitCode", breaks: "no-false-success",
		set: func(_ status.Manager, _ *v1.Pod, next *v1.PodStatus) {
			eachExit(next, func(exit *v1.ContainerStateTerminated) {
				exit.ExitCode, exit.Reason = 0, "Completed"
			})
		}},
	"a failure is a success": {suite: "one-code-restarts", field: ".phase",
		breaks: "succeeded-means-all-exited-zero",
		set: func(_ status.Manager, _ *v1.Pod, next *v1.PodStatus) {
			if next.Phase == v1.PodFailed {
				next.Phase = v1.PodSucceeded
			}
		}},
	"Running is Pending again": {suite: "restarts", field: ".phase",
		breaks: "pending-only-after-loss",
		set: func(_ status.Manager, _ *v1.Pod, next *v1.PodStatus) {
			eachExit(next, func(*v1.ContainerStateTerminated) { next.Phase = v1.PodPending })
		}},
	"another message": {suite: "restarts", field: "terminated.message",
		set: func(_ status.Manager, _ *v1.Pod, next *v1.PodStatus) {
			eachExit(next, func(exit *v1.ContainerStateTerminated) { exit.Message = "reworded" })
		}},
	"another reason": {suite: "restarts", field: "terminated.reason",
		set: func(_ status.Manager, _ *v1.Pod, next *v1.PodStatus) {
			eachExit(next, func(exit *v1.ContainerStateTerminated) { exit.Reason = "Reworded" })
		}},
}

func (f fault) newManager(client kubernetes.Interface, pods status.PodManager,
	safety status.PodDeletionSafetyProvider, latency status.PodStartupLatencyStateHelper) status.Manager {
	return faultyManager{status.NewManager(faultyClient{client, f}, pods, safety, latency), f}
}

type faultyManager struct {
	status.Manager
	fault
}

func (m faultyManager) Start(ctx context.Context) {
	if !m.neverStarts {
		m.Manager.Start(ctx)
	}
}

func (m faultyManager) SetPodStatus(logger klog.Logger, pod *v1.Pod, next v1.PodStatus) (v1.PodStatus, bool) {
	if m.set != nil {
		m.set(m.Manager, pod, &next)
	}
	return m.Manager.SetPodStatus(logger, pod, next)
}

func (m faultyManager) TerminatePod(logger klog.Logger, pod *v1.Pod) {
	if !m.dropsTerminate {
		m.Manager.TerminatePod(logger, pod)
	}
}

func (m faultyManager) SetContainerReadiness(logger klog.Logger, uid types.UID,
	id kubecontainer.ContainerID, ready bool) {
	if !m.dropsReadiness {
		m.Manager.SetContainerReadiness(logger, uid, id, ready)
	}
}

type faultyClient struct {
	kubernetes.Interface
	fault
}

func (c faultyClient) CoreV1() corev1.CoreV1Interface {
	return faultyCore{c.Interface.CoreV1(), c.fault}
}

type faultyCore struct {
	corev1.CoreV1Interface
	fault
}

func (c faultyCore) Pods(namespace string) corev1.PodInterface {
	return faultyPods{c.CoreV1Interface.Pods(namespace), c.fault}
}

type faultyPods struct {
	corev1.PodInterface
	fault
}

func (p faultyPods) Patch(ctx context.Context, name string, kind types.PatchType, data []byte,
	options metav1.PatchOptions, subresources ...string) (*v1.Pod, error) {
	if p.patch != nil {
		var patch map[string]map[string]any
		if err := json.Unmarshal(data, &patch); err != nil {
			panic(err)
		}
		p.patch(patch)
		data, _ = json.Marshal(patch)
	}
	return p.PodInterface.Patch(ctx, name, kind, data, options, subresources...)
}

func (p faultyPods) Delete(ctx context.Context, name string, options metav1.DeleteOptions) error {
	if p.dropsDelete {
		return nil
	}
	return p.PodInterface.Delete(ctx, name, options)
}
