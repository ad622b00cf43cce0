package main

import (
	"context"
	"errors"
	"fmt"
	"testing/synctest"
	"time"

	v1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/client-go/kubernetes"
	"k8s.io/klog/v2"
	kubecontainer "k8s.io/kubernetes/pkg/kubelet/container"
	"k8s.io/kubernetes/pkg/kubelet/status"
	kubeutil "k8s.io/kubernetes/pkg/kubelet/util"
)

// newManager is status.NewManager, or what a test puts around it.
type newManager func(kubernetes.Interface, status.PodManager, status.PodDeletionSafetyProvider,
	status.PodStartupLatencyStateHelper) status.Manager

// bystander is a pod whose updates wake the writer. It is deleted, so each is a new version.
var bystander = &v1.Pod{ObjectMeta: metav1.ObjectMeta{
	UID: "status-adapter/bystander", DeletionTimestamp: &metav1.Time{}}}

// silent is the zero logger, which discards everything.
var silent klog.Logger

// session is one manager, from a reset to the next. Its writer is blocked between calls.
type session struct {
	manager status.Manager
	node    *node
	client  *holdingClient
	clock   clock
	// Whose request the client holds, if it holds one.
	sending types.UID
}

func newSession(build newManager) *session {
	s := &session{
		node: &node{
			pods:    map[types.UID]*v1.Pod{bystander.UID: bystander},
			mirrors: map[types.UID]types.UID{},
		},
		client: &holdingClient{replies: make(chan reply)},
		clock:  newClock(),
	}
	s.manager = build(s.client, s.node, s.node, kubeutil.NewPodStartupLatencyTracker())
	s.manager.Start(klog.NewContext(context.Background(), silent))
	synctest.Wait()
	return s
}

// close ends the writer's goroutine.
func (s *session) close() {
	s.node.closed = true
	close(s.client.replies)
	s.wakeWriter()
}

func (s *session) handle(c *call) (response, error) {
	s.clock.set(c.Now)
	synctest.Wait()
	if c.Pod != nil {
		s.clock.forManager(&c.Pod.Status)
	}
	var next *request
	var err error
	switch c.Call {
	case "wake", "periodic":
		next, err = s.beginSend(c)
	case "reply":
		next, err = s.continueSend(c)
	default:
		s.updateCache(c)
	}
	if next != nil && next.Status != nil {
		s.clock.forProtocol(next.Status)
	}
	return response{Statuses: s.cachedStatuses(), Request: next}, err
}

func (s *session) updateCache(c *call) {
	s.node.informed = c.Pod
	if c.Pod != nil {
		s.node.pods[c.Pod.UID] = c.Pod
	}
	var id kubecontainer.ContainerID
	if c.ContainerID != "" {
		// One that is malformed stays empty, and matches no container.
		_ = id.ParseString(c.ContainerID)
	}
	switch c.Call {
	case "set":
		s.clock.forManager(c.Status)
		s.manager.SetPodStatus(silent, c.Pod, *c.Status)
	case "readiness":
		s.manager.SetContainerReadiness(silent, c.Pod.UID, id, *c.Value)
	case "startup":
		s.manager.SetContainerStartup(silent, c.Pod.UID, id, *c.Value)
	case "terminate":
		s.manager.TerminatePod(silent, c.Pod)
	case "removeOrphans":
		keep := map[types.UID]bool{}
		for _, uid := range c.Keep {
			keep[uid] = true
		}
		s.manager.RemoveOrphanedStatuses(silent, keep)
	}
	synctest.Wait()
}

func (s *session) beginSend(c *call) (*request, error) {
	if s.client.held != nil && s.sending == c.UID {
		return nil, nil
	}
	if s.client.held != nil {
		return nil, fmt.Errorf("the one writer is busy with %s", s.sending)
	}
	s.tellNode(c)
	s.node.informed = c.Pod
	s.node.turn, s.sending = c.UID, c.UID
	if c.Call == "wake" {
		s.wakeWriter()
	} else {
		s.awaitTicker()
	}
	// A writer that has not come has missed its turn.
	s.node.turn = ""
	return s.client.held, nil
}

func (s *session) continueSend(c *call) (*request, error) {
	if s.client.held == nil || s.sending != c.UID {
		return nil, errors.New("no send is in flight for this pod")
	}
	answer, err := s.client.replyOf(c)
	if err != nil {
		return nil, err
	}
	s.tellNode(c)
	s.client.release(answer)
	return s.client.held, nil
}

func (s *session) tellNode(c *call) {
	s.node.couldRun = *c.Node.CouldHaveRunningContainers
	s.node.learnMirror(c.UID, c.Pod)
}

func (s *session) wakeWriter() {
	s.manager.SetPodStatus(silent, bystander, v1.PodStatus{})
	synctest.Wait()
}

// awaitTicker lets time pass until the writer takes its turn. Its period is private.
func (s *session) awaitTicker() {
	for end := time.Now().Add(10 * time.Minute); s.node.turn != "" && time.Now().Before(end); {
		time.Sleep(time.Second)
		synctest.Wait()
	}
}

func (s *session) cachedStatuses() map[types.UID]*v1.PodStatus {
	statuses := map[types.UID]*v1.PodStatus{}
	for uid := range s.node.pods {
		if cached, ok := s.manager.GetPodStatus(uid); ok && uid != bystander.UID {
			statuses[uid] = cached.DeepCopy()
			s.clock.forProtocol(statuses[uid])
		}
	}
	return statuses
}
