package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"runtime"
	"testing/synctest"

	v1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/strategicpatch"
	"k8s.io/client-go/kubernetes"
	corev1 "k8s.io/client-go/kubernetes/typed/core/v1"
)

// holdingClient blocks the manager in each request, until the protocol brings the reply.
type holdingClient struct {
	// The embedded interfaces are nil, so a request that the protocol has no verb for panics.
	kubernetes.Interface
	held    *request
	replies chan reply
	// What a patch is a difference from.
	fetched *v1.Pod
}

type reply struct {
	pod *v1.Pod
	err error
}

// replyOf is what client-go would return for the held request.
func (h *holdingClient) replyOf(c *call) (reply, error) {
	resource, cause := v1.Resource("pods"), errors.New("as the protocol said")
	switch c.Outcome {
	case "ok":
		if c.Pod == nil && h.held.Verb != "delete" {
			return reply{}, errors.New("pod: missing")
		}
		return reply{pod: c.Pod}, nil
	case "notFound":
		return reply{err: apierrors.NewNotFound(resource, h.held.Name)}, nil
	case "conflict":
		return reply{err: apierrors.NewConflict(resource, h.held.Name, cause)}, nil
	case "error":
		return reply{err: apierrors.NewInternalError(cause)}, nil
	}
	return reply{}, fmt.Errorf("outcome: %q is not ok, notFound, conflict or error", c.Outcome)
}

// release lets the manager run to its next request, or to the end of its send.
func (h *holdingClient) release(r reply) {
	h.held = nil
	h.replies <- r
	synctest.Wait()
}

func (h *holdingClient) hold(r *request) (*v1.Pod, error) {
	h.held = r
	answer, open := <-h.replies
	if !open {
		runtime.Goexit()
	}
	if answer.pod != nil {
		h.fetched = answer.pod.DeepCopy()
	}
	return answer.pod, answer.err
}

func (h *holdingClient) CoreV1() corev1.CoreV1Interface { return coreClient{client: h} }

type coreClient struct {
	corev1.CoreV1Interface
	client *holdingClient
}

func (c coreClient) Pods(namespace string) corev1.PodInterface {
	return podClient{client: c.client, namespace: namespace}
}

type podClient struct {
	corev1.PodInterface
	client    *holdingClient
	namespace string
}

func (p podClient) Get(_ context.Context, name string, _ metav1.GetOptions) (*v1.Pod, error) {
	return p.client.hold(&request{Verb: "get", Namespace: p.namespace, Name: name})
}

func (p podClient) Patch(_ context.Context, name string, kind types.PatchType, patch []byte,
	_ metav1.PatchOptions, subresources ...string) (*v1.Pod, error) {
	if kind != types.StrategicMergePatchType || len(subresources) != 1 || subresources[0] != "status" {
		panic(fmt.Sprintf("the protocol has no patch of type %s for %v", kind, subresources))
	}
	if p.client.fetched == nil {
		panic("the protocol has no patch without a get")
	}
	patched, err := applyPatch(p.client.fetched.Status, patch)
	if err != nil {
		return nil, apierrors.NewBadRequest(err.Error())
	}
	return p.client.hold(&request{Verb: "patch", Namespace: p.namespace, Name: name,
		UID: patched.UID, ResourceVersion: patched.ResourceVersion, Status: &patched.Status})
}

func (p podClient) Delete(_ context.Context, name string, options metav1.DeleteOptions) error {
	r := &request{Verb: "delete", Namespace: p.namespace, Name: name,
		GracePeriodSeconds: options.GracePeriodSeconds}
	if options.Preconditions != nil && options.Preconditions.UID != nil {
		r.UID = *options.Preconditions.UID
	}
	_, err := p.client.hold(r)
	return err
}

// applyPatch returns a pod with the whole new status, and no metadata but the patch's preconditions.
func applyPatch(status v1.PodStatus, patch []byte) (*v1.Pod, error) {
	before, err := json.Marshal(v1.Pod{Status: status})
	if err != nil {
		return nil, err
	}
	after, err := strategicpatch.StrategicMergePatch(before, patch, v1.Pod{})
	if err != nil {
		return nil, err
	}
	pod := &v1.Pod{}
	return pod, json.Unmarshal(after, pod)
}
