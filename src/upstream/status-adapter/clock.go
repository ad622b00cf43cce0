package main

import (
	"time"

	v1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// clock translates between the protocol's times and the bubble's, which the manager stamps. The two
// cannot be the same: a periodic pass has to wait for the manager's ticker, whatever now is.
type clock struct {
	toProtocol map[int64]int64
	toBubble   map[int64]int64
}

func newClock() clock {
	return clock{toProtocol: map[int64]int64{}, toBubble: map[int64]int64{}}
}

// set makes what the manager stamps next stand for now.
func (c clock) set(now time.Time) {
	if current, ok := c.toProtocol[time.Now().Unix()]; ok && current == now.Unix() {
		return
	}
	time.Sleep(time.Second)
	c.toProtocol[time.Now().Unix()] = now.Unix()
	c.toBubble[now.Unix()] = time.Now().Unix()
}

func (c clock) forManager(status *v1.PodStatus) { translate(status, c.toBubble) }

func (c clock) forProtocol(status *v1.PodStatus) { translate(status, c.toProtocol) }

// translate leaves alone a time that no call has had.
func translate(status *v1.PodStatus, seconds map[int64]int64) {
	replace := func(t *metav1.Time) {
		if second, ok := seconds[t.Unix()]; ok {
			*t = metav1.Unix(second, 0)
		}
	}
	if status.StartTime != nil {
		replace(status.StartTime)
	}
	for i := range status.Conditions {
		replace(&status.Conditions[i].LastTransitionTime)
		replace(&status.Conditions[i].LastProbeTime)
	}
}
