package main

import (
	"encoding/json"
	"errors"
	"os"
	"os/exec"
	"slices"
	"strings"
	"testing"

	"k8s.io/kubernetes/pkg/kubelet/status"
)

// The release that go.mod requires.
const release = "1.37.2"

// With this set, the test program is the adapter, with the fault of that name if there is one.
const faultVariable = "STATUS_ADAPTER_FAULT"

func TestMain(m *testing.M) {
	name, isAdapter := os.LookupEnv(faultVariable)
	if !isAdapter {
		os.Exit(m.Run())
	}
	if planted, ok := faults[name]; ok {
		runAndExit(planted.newManager)
	}
	runAndExit(status.NewManager)
}

type mismatch struct {
	Field, Expected, Actual string
	Breaks                  []string
	BreaksNoOther           bool
}

type report struct {
	Covered    int
	Mismatches []mismatch
}

func difftest(t *testing.T, fault string, exit int, arguments ...string) report {
	t.Helper()
	program := os.Getenv("PODPROOF")
	if program == "" {
		t.Skip("PODPROOF does not name the program podproof")
	}
	command := exec.Command(program, append([]string{"difftest", "--json", "--impl", `"$ADAPTER"`},
		arguments...)...)
	command.Env = append(os.Environ(), "ADAPTER="+os.Args[0], faultVariable+"="+fault)
	var notes strings.Builder
	command.Stderr = &notes
	out, err := command.Output()
	var result report
	if bad := json.Unmarshal(out, &result); bad != nil {
		t.Fatal(errors.Join(err, bad), notes.String())
	}
	if got := command.ProcessState.ExitCode(); got != exit {
		t.Errorf("exit status %d, want %d: %+v", got, exit, result)
	}
	return result
}

func TestUpstreamAgreesWithTheModelOfItsRelease(t *testing.T) {
	result := difftest(t, "", 0, "--kubelet", release, "--suite", "readiness,restarts,static,two-pods")
	if result.Covered < 5000 {
		t.Errorf("only %d transitions agree", result.Covered)
	}
}

// docs/status-adapter.md explains both.
func TestUpstreamHasTwoKnownDifferences(t *testing.T) {
	result := difftest(t, "", 0, "--kubelet", release, "--guarantees-only",
		"--suite", "api-failures,ended-by-kubelet")
	var got []string
	for _, m := range result.Mismatches {
		got = append(got, m.Field)
	}
	want := []string{"request", "statuses[uid-1].conditions[DisruptionTarget].lastTransitionTime"}
	if !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestUpstreamBreaksAGuaranteeOfReference(t *testing.T) {
	result := difftest(t, "", 1, "--guarantees-only", "--suite", "readiness-gate")
	if !slices.ContainsFunc(result.Mismatches, func(m mismatch) bool {
		return m.Field == "request.resourceVersion" &&
			slices.Contains(m.Breaks, "terminal-phase-immutable")
	}) {
		t.Errorf("got %+v", result.Mismatches)
	}
}

func TestPlantedFaultsAreCaughtAndJudged(t *testing.T) {
	for name, planted := range faults {
		t.Run(name, func(t *testing.T) {
			if testing.Short() && (planted.suite == "reused-name" || planted.suite == "api-failures") {
				t.Skip("its suite is large")
			}
			exit := 1
			if planted.breaks == "" {
				exit = 0
			}
			result := difftest(t, name, exit, "--kubelet", release, "--guarantees-only",
				"--suite", planted.suite)
			if !slices.ContainsFunc(result.Mismatches, func(m mismatch) bool {
				return strings.Contains(m.Field, planted.field) &&
					(planted.breaks == "" || slices.Contains(m.Breaks, planted.breaks))
			}) {
				t.Errorf("got %+v", result.Mismatches)
			}
		})
	}
}
