// Package controller is a small controller with one false belief about pods.
package controller

import (
	"context"
	"fmt"

	core "k8s.io/api/core/v1"
	meta "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	client "k8s.io/client-go/kubernetes/typed/core/v1"
)

// OutcomeKey is the annotation in which the controller records how a pod's task ended.
const OutcomeKey = "example.com/outcome"

// A Judge gives a pod's outcome, or "" while the task has not ended.
type Judge func(*core.Pod) string

// ByExitCode believes that a pod which has ended has a terminated container.
func ByExitCode(pod *core.Pod) string {
	for _, container := range pod.Status.ContainerStatuses {
		if ended := container.State.Terminated; ended != nil {
			return fmt.Sprint("exit ", ended.ExitCode)
		}
	}
	return ""
}

// ByPhaseToo also knows that a pod can fail with none.
func ByPhaseToo(pod *core.Pod) string {
	if outcome := ByExitCode(pod); outcome != "" || pod.Status.Phase != core.PodFailed {
		return outcome
	}
	return "failed: " + pod.Status.Reason
}

// Record annotates each pod with its outcome, until the context or the watch ends.
func Record(ctx context.Context, pods client.PodInterface, judge Judge) error {
	watch, err := pods.Watch(ctx, meta.ListOptions{})
	if err != nil {
		return err
	}
	defer watch.Stop()
	for event := range watch.ResultChan() {
		pod, isPod := event.Object.(*core.Pod)
		if !isPod || pod.Annotations[OutcomeKey] != "" || judge(pod) == "" {
			continue
		}
		patch := fmt.Appendf(nil, `{"metadata":{"annotations":{%q:%q}}}`, OutcomeKey, judge(pod))
		if _, err := pods.Patch(ctx, pod.Name, types.MergePatchType, patch, meta.PatchOptions{}); err != nil {
			return err
		}
	}
	return nil
}
