// Command status-adapter is the kubelet's own status manager behind podproof's protocol.
// See docs/status-adapter.md.
package main

import (
	"fmt"
	"os"
	"runtime/debug"
	"testing"
	"testing/synctest"

	"k8s.io/kubernetes/pkg/kubelet/status"
)

func main() {
	if len(os.Args) > 1 {
		fmt.Fprintln(os.Stderr, "usage: podproof difftest --kubelet RELEASE --impl status-adapter")
		os.Exit(2)
	}
	runAndExit(status.NewManager)
}

func runAndExit(build newManager) {
	// The heap is small, and every call leaves garbage.
	debug.SetGCPercent(800)
	// The manager reads the real clock and starts a goroutine. Only a synctest bubble controls
	// both, and only a test can make one. Exiting from within keeps its "PASS" out of the output.
	bubble := func(t *testing.T) {
		synctest.Test(t, func(*testing.T) { os.Exit(serveStandardStreams(build)) })
	}
	everyTest := func(_, _ string) (bool, error) { return true, nil }
	testing.Main(everyTest, []testing.InternalTest{{Name: "status-adapter", F: bubble}}, nil, nil)
}

// serveStandardStreams returns the exit status.
func serveStandardStreams(build newManager) int {
	// What someone prints to debug their manager must not pass for a response.
	out := os.Stdout
	os.Stdout = os.Stderr
	if err := serve(os.Stdin, out, build); err != nil {
		fmt.Fprintln(os.Stderr, "status-adapter:", err)
		return 2
	}
	return 0
}
