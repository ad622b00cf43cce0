package main

import (
	"bytes"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"k8s.io/kubernetes/pkg/kubelet/status"
)

var epoch = time.Date(2026, 1, 1, 0, 0, 0, 0, time.UTC)

type answer struct {
	response
	Error string `json:"error"`
}

// converse serves the calls, which are JSON members. The nth comes n seconds after the epoch.
func converse(t *testing.T, calls ...string) (answers []answer, err error) {
	var in, out bytes.Buffer
	for n, members := range calls {
		now := epoch.Add(time.Duration(n) * time.Second)
		fmt.Fprintf(&in, `{"now":%q,%s}`+"\n", now.Format(time.RFC3339), members)
	}
	// The bubble also fails the test if a manager's goroutine outlives it.
	synctest.Test(t, func(*testing.T) { err = serve(&in, &out, status.NewManager) })
	for line := range bytes.Lines(out.Bytes()) {
		var next answer
		if err := json.Unmarshal(line, &next); err != nil {
			t.Fatal(err)
		}
		answers = append(answers, next)
	}
	return answers, err
}

func expectVerbs(t *testing.T, answers []answer, want ...string) {
	t.Helper()
	var got []string
	for _, a := range answers {
		switch {
		case a.Error != "":
			got = append(got, "error")
		case a.Request == nil:
			got = append(got, "-")
		default:
			got = append(got, a.Request.Verb)
		}
	}
	if !slices.Equal(got, want) {
		t.Fatalf("got %v, want %v", got, want)
	}
}

func podJSON(uid, metadata, status string) string {
	return fmt.Sprintf(`"pod":{"metadata":{"name":"pod-%s","namespace":"shop","uid":%q%s},`+
		`"spec":{"containers":[{"name":"app"}]},"status":{%s}}`, uid, uid, metadata, status)
}

func setCall(uid, phase string) string {
	return fmt.Sprintf(`"call":"set",%s,"status":{"phase":%q}`, podJSON(uid, "", ""), phase)
}

func writerCall(name, uid string, more ...string) string {
	return strings.Join(append(more, fmt.Sprintf(
		`"call":%q,"uid":%q,"node":{"couldHaveRunningContainers":false}`, name, uid)), ",")
}

func okCall(uid string, pod ...string) string {
	return writerCall("reply", uid, append(pod, `"outcome":"ok"`)...)
}

const resetCall = `"call":"reset","version":1,"features":["resize","teleport"]`

func TestResetSaysWhatItHas(t *testing.T) {
	answers, _ := converse(t, resetCall)
	got := answers[0]
	if got.Version != 1 || !got.OneWriter || !slices.Equal(got.Features, []string{"resize"}) ||
		slices.Contains(got.Calls, "sync") || !slices.Contains(got.Calls, "set") {
		t.Errorf("got %+v", got)
	}
}

func TestAPatchHasTheWholeSnapshotAndTheTimeOfItsCall(t *testing.T) {
	foreign := `"phase":"Pending","conditions":[{"type":"other","status":"True"}]`
	answers, _ := converse(t, resetCall, setCall("a", "Pending"), writerCall("wake", "a"),
		setCall("a", "Running"), okCall("a", podJSON("a", "", foreign)))
	expectVerbs(t, answers, "-", "-", "get", "-", "patch")
	patch := answers[4].Request
	if patch.UID != "a" || patch.Status.Phase != "Pending" || len(patch.Status.Conditions) != 1 ||
		!patch.Status.StartTime.Time.Equal(epoch.Add(time.Second)) {
		t.Errorf("got %+v", patch)
	}
	if phase := answers[4].Statuses["a"].Phase; phase != "Running" {
		t.Errorf("the cache has %s", phase)
	}
}

func TestTheTickerSendsNothingOutOfTurn(t *testing.T) {
	calls, want := []string{setCall("a", "Pending")}, []string{"-"}
	for range 30 {
		calls, want = append(calls, writerCall("periodic", "b")), append(want, "-")
	}
	answers, _ := converse(t, append(calls, writerCall("wake", "a"))...)
	expectVerbs(t, answers, append(want, "get")...)
}

func TestOnlyAPeriodicPassReconciles(t *testing.T) {
	same := podJSON("a", "", `"phase":"Running","startTime":"2026-01-01T00:00:00Z"`)
	answers, _ := converse(t, setCall("a", "Running"), writerCall("wake", "a"), okCall("a", same),
		writerCall("periodic", "a", same), writerCall("wake", "a"),
		writerCall("periodic", "a", podJSON("a", "", `"phase":"Pending"`)))
	expectVerbs(t, answers, "-", "get", "-", "-", "-", "get")
}

func TestAFinishedPodIsDeleted(t *testing.T) {
	deleted := `,"deletionTimestamp":"2026-01-01T00:00:00Z"`
	answers, _ := converse(t, `"call":"terminate",`+podJSON("a", deleted, ""),
		writerCall("wake", "a"), okCall("a", podJSON("a", deleted, "")),
		okCall("a", podJSON("a", deleted, `"phase":"Failed"`)), okCall("a"))
	expectVerbs(t, answers, "-", "get", "patch", "delete", "-")
	if r := answers[3].Request; r.UID != "a" || *r.GracePeriodSeconds != 0 {
		t.Errorf("got %+v", r)
	}
	if len(answers[4].Statuses) != 0 {
		t.Errorf("the cache has %v", answers[4].Statuses)
	}
}

func TestResetForgetsASendInFlight(t *testing.T) {
	answers, _ := converse(t, setCall("a", "Pending"), writerCall("wake", "a"), resetCall,
		okCall("a", podJSON("a", "", "")), writerCall("wake", "a"))
	expectVerbs(t, answers, "-", "get", "-", "error", "-")
}

func TestABadLineIsNamedAndChangesNothing(t *testing.T) {
	for line, cause := range map[string]string{
		`"call":"sync"`:                              "call:",
		`"call":"reset","version":2`:                 "version:",
		`"call":"set"`:                               "pod: missing",
		`"call":"set",` + podJSON("a", "", ""):       "status: missing",
		`"call":"readiness",` + podJSON("a", "", ""): "containerID: missing",
		`"call":"removeOrphans"`:                     "keep: missing",
		`"call":"wake","uid":"a"`:                    "couldHaveRunningContainers: missing",
		`"call":`:                                    "invalid character",
		okCall("a"):                                  "pod: missing",
		okCall("b"):                                  "no send",
		writerCall("reply", "a", `"outcome":"late"`): "outcome:",
		writerCall("wake", "b"):                      "busy with a",
	} {
		answers, err := converse(t, setCall("a", "Pending"), writerCall("wake", "a"), line,
			okCall("a", podJSON("a", "", "")))
		expectVerbs(t, answers, "-", "get", "error", "patch")
		if got := answers[2].Error; !strings.HasPrefix(got, "line 3: ") ||
			!strings.Contains(got, cause) || err == nil {
			t.Errorf("%s: got %q and %v", line, got, err)
		}
	}
}
