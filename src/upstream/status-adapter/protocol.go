package main

import (
	"encoding/json"
	"fmt"
	"slices"
	"time"

	v1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/types"
)

const protocolVersion = 1

// There is no sync: generating a status is private to the kubelet, and no part of its manager.
var supportedCalls = []string{
	"reset", "set", "readiness", "startup", "terminate", "removeOrphans", "wake", "periodic", "reply",
}

var supportedFeatures = []string{
	"ephemeralContainers", "observedGeneration", "resize", "restartAllContainers", "manyProcesses",
}

type call struct {
	Call        string        `json:"call"`
	Now         time.Time     `json:"now"`
	Version     int           `json:"version"`
	Features    []string      `json:"features"`
	Pod         *v1.Pod       `json:"pod"`
	Status      *v1.PodStatus `json:"status"`
	ContainerID string        `json:"containerID"`
	Value       *bool         `json:"value"`
	Keep        []types.UID   `json:"keep"`
	UID         types.UID     `json:"uid"`
	Outcome     string        `json:"outcome"`
	Node        struct {
		CouldHaveRunningContainers *bool `json:"couldHaveRunningContainers"`
	} `json:"node"`
}

type request struct {
	Verb               string        `json:"verb"`
	Namespace          string        `json:"namespace"`
	Name               string        `json:"name"`
	UID                types.UID     `json:"uid,omitempty"`
	ResourceVersion    string        `json:"resourceVersion,omitempty"`
	Status             *v1.PodStatus `json:"status,omitempty"`
	GracePeriodSeconds *int64        `json:"gracePeriodSeconds,omitempty"`
}

type response struct {
	Statuses  map[types.UID]*v1.PodStatus `json:"statuses"`
	Request   *request                    `json:"request"`
	Version   int                         `json:"version,omitempty"`
	Features  []string                    `json:"features,omitempty"`
	Calls     []string                    `json:"calls,omitempty"`
	OneWriter bool                        `json:"oneWriter,omitempty"`
}

// greeting is the response to a reset.
func greeting(reset *call) response {
	return response{
		Statuses: map[types.UID]*v1.PodStatus{},
		Version:  protocolVersion,
		Features: slices.DeleteFunc(reset.Features, func(feature string) bool {
			return !slices.Contains(supportedFeatures, feature)
		}),
		Calls:     supportedCalls,
		OneWriter: true,
	}
}

func decodeCall(line []byte) (*call, error) {
	c := &call{}
	if err := json.Unmarshal(line, c); err != nil {
		return nil, err
	}
	if !slices.Contains(supportedCalls, c.Call) {
		return nil, fmt.Errorf("call: %q is not one of %v", c.Call, supportedCalls)
	}
	if field := c.missingField(); field != "" {
		return nil, fmt.Errorf("%s: missing", field)
	}
	if c.Call == "reset" && c.Version != protocolVersion {
		return nil, fmt.Errorf("version: %d is not supported; use %d", c.Version, protocolVersion)
	}
	return c, nil
}

func (c *call) missingField() string {
	is := func(names ...string) bool { return slices.Contains(names, c.Call) }
	probes, writes := is("readiness", "startup"), is("wake", "periodic", "reply")
	switch {
	case c.Now.IsZero():
		return "now"
	case c.Pod == nil && (probes || is("set", "terminate")):
		return "pod"
	case c.Pod != nil && c.Pod.UID == "":
		return "pod.metadata.uid"
	case c.Status == nil && is("set"):
		return "status"
	case c.ContainerID == "" && probes:
		return "containerID"
	case c.Value == nil && probes:
		return "value"
	case c.Keep == nil && is("removeOrphans"):
		return "keep"
	case c.UID == "" && writes:
		return "uid"
	case c.Node.CouldHaveRunningContainers == nil && writes:
		return "node.couldHaveRunningContainers"
	}
	return ""
}
