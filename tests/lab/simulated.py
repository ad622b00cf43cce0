#!/usr/bin/env python3
"""`podproof node` under a real kube-apiserver and kube-controller-manager, with no containerd.

With --pods it measures that many pods instead.
"""

import argparse
import itertools
import json
import re
import subprocess
import sys
import tempfile
import time
from collections import Counter
from pathlib import Path

from common import KUBERNETES, PROGRAM
from podproof_lab import checker, control_plane, isolation, requirements
from podproof_lab.daemons import Daemons
from podproof_lab.layout import LOGS, OUT
from podproof_lab.support import LabError, background, in_parallel, say

ASKS = {"nodeSelector": {"podproof/simulated": "true"}}
PROBED = {"readinessProbe": {"tcpSocket": {"port": 80}}}


def template(policy, annotations=None, container=None, **spec):
    containers = [{"name": "app", "image": "example/app"} | (container or {})]
    metadata = {"labels": {"app": "test"}, "annotations": annotations or {}}
    return {
        "metadata": metadata,
        "spec": {"restartPolicy": policy, "containers": containers, **spec},
    }


class Run:
    def __init__(self, controllers):
        self.daemons = Daemons()
        self.plane = control_plane.ControlPlane(self.daemons)
        self.api = self.plane.api
        self.plane.start()
        self.kubeconfig = self.plane.kubeconfig("admin")
        self.plane.wait_until_up()
        self.pods, self.streams = {}, {}
        if controllers:
            self.plane.start_controller(controllers)
            background(self.plane.watch_pods, self.plane.pods_version(), self.record)

    def record(self, line, event):
        metadata = event["object"]["metadata"]
        self.streams[metadata["namespace"]].write(line)
        pods = self.pods[metadata["namespace"]]
        pods[metadata["name"]] = event["object"]
        if event["type"] == "DELETED":
            del pods[metadata["name"]]

    def namespace(self, name):
        self.pods[name] = {}
        self.streams[name] = (OUT / f"{name}.jsonl").open("wb", buffering=0)
        self.api("POST", "/api/v1/namespaces", {"metadata": {"name": name}})
        return f"/api/v1/namespaces/{name}/pods"

    def command(self, name, *options):
        return [checker.INSIDE, "node", "--kubeconfig", self.kubeconfig, "--name", name, *options]

    def start_node(self, name, *options):
        process = self.daemons.start(name, self.command(name, *options))
        self.wait(lambda: "is ready" in (LOGS / f"{name}.log").read_text(), f"the node {name}")
        return process

    def stop_node(self, name, process):
        process.terminate()
        status = process.wait(60)
        self.daemons.reap(name)
        log = (LOGS / f"{name}.log").read_text()
        assert status == 0 and log.endswith(" 0 refused\n"), log

    def wait(self, condition, what, seconds=180):
        self.daemons.require(condition, seconds, what)

    def phases(self, namespace):
        return Counter(pod["status"]["phase"] for pod in list(self.pods[namespace].values()))

    def create(self, path, count, pod, at_once=8):
        def one(number):
            self.api("POST", path, pod | {"metadata": pod["metadata"] | {"name": f"p{number}"}})

        in_parallel(one, range(count), at_once)

    def job(self, namespace, count, pod, **spec):
        self.namespace(namespace)
        path = f"/apis/batch/v1/namespaces/{namespace}/jobs"
        spec |= {"completions": count, "parallelism": count, "template": pod}
        self.api("POST", path, {"metadata": {"name": "job"}, "spec": spec})
        return lambda: self.api("GET", f"{path}/job")["status"]

    def read_back(self, namespace, *explain_options):
        words = ["explain", OUT / f"{namespace}.jsonl", "--kubelet", self.plane.version.text]
        pods = checker.ask(checker.INSIDE, *words, *explain_options)["pods"]
        others = [pod for pod in pods if pod["verdict"] != "explained"]
        assert pods and not others, others
        findings = checker.ask(checker.INSIDE, "audit", words[1])["findings"]
        return [each["rule"] for each in findings if each["severity"] != "note"]


def deployment_rolls_out(run):
    run.namespace("web")
    path = "/apis/apps/v1/namespaces/web/deployments"
    inits = [
        {"name": "setup", "image": "i"},
        {"name": "mesh", "image": "i", "restartPolicy": "Always"},
    ]
    pod = template("Always", container=PROBED, initContainers=inits, **ASKS)
    spec = {"replicas": 4, "selector": {"matchLabels": {"app": "test"}}, "template": pod}
    run.api("POST", path, {"metadata": {"name": "web"}, "spec": spec})

    def rolled_out(image):
        status = run.api("GET", f"{path}/web")["status"]
        images = [pod["spec"]["containers"][0]["image"] for pod in list(run.pods["web"].values())]
        return status.get("availableReplicas") == 4 and images == [image] * 4

    run.wait(lambda: rolled_out("example/app"), "the first rollout")
    changed = {"spec": {"containers": [{"name": "app", "image": "example/app:2"}]}}
    run.api("PATCH", f"{path}/web", {"spec": {"template": changed}})
    run.wait(lambda: rolled_out("example/app:2"), "the second rollout")
    assert run.read_back("web", "--faults", "none") == []


def job_completes(run):
    status = run.job("batch", 100, template("Never", **ASKS))
    run.wait(lambda: status().get("succeeded") == 100, "100 successes")
    assert "failed" not in status()
    assert run.read_back("batch", "--faults", "none") == []


def no_final_status_is_lost_in_an_outage(run):
    annotations = {"podproof/run-time": "4s", "podproof/exit-code": "3"}
    run.create(run.namespace("outage"), 20, template("Never", annotations, nodeName="plain"))
    run.wait(lambda: run.phases("outage")["Running"] == 20, "20 running pods")
    run.plane.kill_api_server()
    time.sleep(5)
    run.plane.start_api_server()
    run.plane.wait_until_up()
    run.wait(lambda: run.phases("outage")["Failed"] == 20, "20 failed pods")
    entries = [pod["status"]["containerStatuses"][0] for pod in run.pods["outage"].values()]
    assert {entry["state"]["terminated"]["exitCode"] for entry in entries} == {3}


def others_are_left_alone(run):
    run.api("POST", "/api/v1/nodes", {"metadata": {"name": "real"}})
    refusal = subprocess.run(run.command("real", "--time", "5"), capture_output=True, text=True)
    assert refusal.returncode == 2 and "choose another --name" in refusal.stderr, refusal
    path = run.namespace("others")
    for name, spec in (("bound", {"nodeName": "real"} | ASKS), ("unbound", {}), ("asks", ASKS)):
        run.api("POST", path, template("Always", **spec) | {"metadata": {"name": name}})
    run.wait(lambda: run.phases("others")["Running"], "the pod that asks")
    lines = (OUT / "others.jsonl").read_text().splitlines()
    names = Counter(json.loads(line)["object"]["metadata"]["name"] for line in lines)
    assert names["bound"] == names["unbound"] == 1, names


def job_meets_an_evicted_pod_that_succeeds(run):
    words = ["--scenario", "evicted-then-succeeded", "--kubelet", run.plane.version.text]
    found = checker.ask(checker.INSIDE, "check", *words, "--no-diagnosis", "--out", OUT)
    for pause in ("0", "3"):
        name = f"traced{pause}"
        node = run.start_node(
            name, "--trace", found["results"][0]["trace"], "--pause", pause, "--bind", "none"
        )
        status = run.job(name, 1, template("Never", nodeName=name), backoffLimit=0)
        run.wait(lambda s=status: s().get("conditions"), "the Job's end")
        run.wait(lambda n=name: run.phases(n)["Succeeded"], "the pod's success")
        run.stop_node(name, node)
        assert "terminal-phase-immutable" in run.read_back(name)
        counts = {key: status().get(key, 0) for key in ("succeeded", "failed")}
        print(f"Failed for {pause} s, then Succeeded: the Job counts {counts}", flush=True)


def rare_paths_are_accepted_and_can_be_played_again(run):
    options = ["--pause", "0", "--bind", "none"]
    node = run.start_node("rare", "--faults", "all", "--out", OUT / "runs", *options)
    for policy in ("Never", "OnFailure"):
        # The paths follow from the seed and the order of the pods.
        pod = template(policy, {}, PROBED, nodeName="rare")
        run.create(run.namespace(policy.lower()), 15, pod, at_once=1)
    sizes = []

    def is_quiet():
        sizes.append([stream.tell() for stream in run.streams.values()])
        return sizes[-25:] == [sizes[-1]] * 25

    run.wait(is_quiet, "the pods to come to rest")
    run.stop_node("rare", node)
    run.read_back("never")
    run.read_back("onfailure")

    def story(namespace, name):
        """A pod that plays a trace is held by a finalizer, so only statuses are compared."""
        events = checker.ask(checker.INSIDE, "observe", OUT / f"{namespace}.jsonl")["events"]
        shown = [
            {key: value for key, value in each["values"].items() if key.startswith("api.status")}
            for each in events
            if each["name"] == name and each["values"]["api.life"] != "gone"
        ]
        return [each for each, _ in itertools.groupby(shown)]

    for number in range(3):
        (saved,) = (OUT / "runs").glob(f"never.p{number}.*")
        name, wanted = f"again{number}", story("never", f"p{number}")
        node = run.start_node(name, "--trace", saved, *options)
        run.create(run.namespace(name), 1, template("Never", {}, PROBED, nodeName=name))
        run.wait(
            lambda n=name, w=wanted: run.streams[n].tell() and story(n, "p0") == w,
            f"the story of p{number}",
            30,
        )
        run.stop_node(name, node)


def test():
    run = Run("deployment,replicaset,job,nodelifecycle")
    node = run.start_node("plain")
    for check in (
        deployment_rolls_out,
        job_completes,
        others_are_left_alone,
        job_meets_an_evicted_pod_that_succeeds,
        rare_paths_are_accepted_and_can_be_played_again,
        no_final_status_is_lost_in_an_outage,
    ):
        check(run)
        say(f"{check.__name__}: passed")
    run.stop_node("plain", node)
    return 0


def cpu_seconds(name):
    """Of the lab's process with that name."""
    for path in Path("/proc").glob("[0-9]*/stat"):
        if f"({name})" in (text := path.read_text()):
            return sum(map(int, text.split()[13:15])) / 100
    raise LabError(f"{name} does not run")


def measure(count):
    run = Run("")
    path = run.namespace("scale")
    run.create(path, count, template("Always", nodeName="plain"))
    programs = ("podproof", "kube-apiserver", "etcd")
    before = [0, *map(cpu_seconds, programs[1:])]
    began = time.monotonic()
    node = run.start_node("plain", "--bind", "none")
    # Each look makes the server read every pod, so at first only the last is polled.
    last = max(f"p{number}" for number in range(count))
    run.wait(lambda: run.api("GET", f"{path}/{last}")["status"]["phase"] == "Running", last, 3600)
    while run.api("GET", f"{path}?fieldSelector=status.phase%3DPending&limit=1")["items"]:
        time.sleep(1)
    seconds = time.monotonic() - began
    peak = (
        int(re.search(r"VmHWM:\s*(\d+)", Path(f"/proc/{node.pid}/status").read_text())[1]) // 1024
    )
    print(f"{count} pods Running in {seconds:.0f} s, {count / seconds:.0f} a second, in {peak} MB")
    for name, earlier in zip(programs, before, strict=True):
        print(f"  {name}: {cpu_seconds(name) - earlier:.0f} s of CPU", flush=True)
    return 0


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--pods", type=int)
    parser.add_argument("--k8s", type=Path, default=KUBERNETES / "1.34.3")
    parser.add_argument("--out", type=Path, help="keep the watches and logs here")
    arguments = parser.parse_args()
    shares = requirements.find(arguments.k8s, None, ["kube-controller-manager"])
    with tempfile.TemporaryDirectory() as scratch:
        out = arguments.out or Path(scratch)
        (out / "logs").mkdir(parents=True)
        return isolation.run(
            lambda: measure(arguments.pods) if arguments.pods else test(),
            shares | {checker.INSIDE: PROGRAM},
            {OUT: out, LOGS: out / "logs"},
        )


if __name__ == "__main__":
    sys.exit(main())
