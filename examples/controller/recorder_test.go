package controller

import (
	"cmp"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"testing"
	"time"

	core "k8s.io/api/core/v1"
	meta "k8s.io/apimachinery/pkg/apis/meta/v1"
	client "k8s.io/client-go/kubernetes/typed/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/envtest"
)

var safe = flag.Bool("safe", false, "test the controller without its false belief")

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// startCluster gives an API server with a simulated node, which takes every pod.
func startCluster(t *testing.T, nodeOptions ...string) client.PodInterface {
	environment := &envtest.Environment{UseExistingCluster: new(false)}
	config, err := environment.Start()
	must(t, err)
	t.Cleanup(func() { must(t, environment.Stop()) })

	kubeconfig := filepath.Join(t.TempDir(), "kubeconfig")
	must(t, os.WriteFile(kubeconfig, environment.KubeConfig, 0o600))
	options := append([]string{"node", "--kubeconfig", kubeconfig, "--bind", "all"}, nodeOptions...)
	node := exec.CommandContext(t.Context(), cmp.Or(os.Getenv("PODPROOF"), "podproof"), options...)
	node.Stderr = t.Output()
	must(t, node.Start())
	t.Cleanup(func() { _ = node.Wait() })

	return client.NewForConfigOrDie(config).Pods("default")
}

func TestEveryTaskThatEndsGetsAnOutcome(t *testing.T) {
	pods := startCluster(t, "--faults", "rejection,eviction", "--seed", "1", "--pause", "0.1")
	judge := ByExitCode
	if *safe {
		judge = ByPhaseToo
	}
	go func() { _ = Record(t.Context(), pods, judge) }()

	for number := range 20 {
		_, err := pods.Create(t.Context(), &core.Pod{
			ObjectMeta: meta.ObjectMeta{Name: fmt.Sprint("task-", number)},
			Spec: core.PodSpec{
				RestartPolicy: core.RestartPolicyNever,
				Containers:    []core.Container{{Name: "task", Image: "example/task"}},
			},
		}, meta.CreateOptions{})
		must(t, err)
	}

	var forgotten []string
	for end := time.Now().Add(20 * time.Second); time.Now().Before(end); time.Sleep(time.Second) {
		list, err := pods.List(t.Context(), meta.ListOptions{})
		must(t, err)
		forgotten = nil
		for _, pod := range list.Items {
			if pod.Annotations[OutcomeKey] == "" {
				forgotten = append(forgotten, fmt.Sprint(pod.Name, ": ", pod.Status.Phase, " ", pod.Status.Reason))
			}
		}
		if forgotten == nil {
			return
		}
	}
	t.Errorf("no outcome for %q", forgotten)
}
