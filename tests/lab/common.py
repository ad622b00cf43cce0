"""What the lab's tests share."""

import json
import os
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
PROGRAM = Path(os.environ.get("PODPROOF", ROOT / "build" / "podproof"))
LAB = PROGRAM.with_name("podproof-lab")
os.environ["PODPROOF"] = str(PROGRAM)  # the lab's modules look there
KUBERNETES = Path(os.environ.get("PODPROOF_KUBERNETES", ROOT / ".cache" / "kubernetes"))
sys.path.insert(0, str(ROOT / "src" / "lab"))

# Each known bug, with the release whose trace is played.
BUGS = {
    "false-success": "1.17.2",
    "pending-on-delete": "1.17.2",
    "stuck-unready": "1.16.4",
    "pending-on-reboot": "1.34.3",
    "evicted-then-succeeded": "1.34.3",
}
# What `./dev upstream` builds, newest first.
UPSTREAM = ("1.37.2", "1.36.3")


def pod_of(policy, *containers, **fields):
    named = [{"name": "app"} | each for each in containers or [{}]]
    return {"restartPolicy": policy, "containers": named, **fields}


PEER = {"name": "peer", "finishes": False}
HOOKED = {"postStart": True, "preStop": True}
DEBUGGED = pod_of("Always", {"finishes": False}, {"name": "debug", "role": "ephemeral"})
TRACKED = pod_of("Always", observedGeneration=True)
# Violations on 1.37.2, each with a pod that has the feature, and the faults.
FEATURE_BUGS = {
    "own-policy-stops": (pod_of("Always", {"restartPolicy": "Never"}, PEER), "reboot"),
    "own-policy-restarts": (pod_of("Never", {"restartPolicy": "Always"}), "reboot"),
    "ephemeral-runs-once": (DEBUGGED, "lost-records"),
    "deleted-pod-ends": (pod_of("Never", HOOKED), "hung-hook,delete"),
    "post-start-precedes-ready": (pod_of("Always", HOOKED), "kubelet-restart"),
    "failed-hook-fails-pod": (pod_of("Never", HOOKED), "none"),
    "pre-stop-completes": (pod_of("Never", HOOKED), "grace-expiry"),
    "generation-truthful": (TRACKED, "node-deleted,image-change"),
    "disrupted-pod-fails": (pod_of("Always"), "eviction-api"),
}


def run(*words):
    return subprocess.run([str(word) for word in words], capture_output=True, text=True)


def report(*words):
    done = run(*words, "--json")
    assert done.returncode != 2 and done.stdout, f"{words}\n{done.stderr}"
    return json.loads(done.stdout) | {"status": done.returncode}


def traces(folder, scenario, kubelet, *options):
    words = ["check", "--scenario", scenario, "--kubelet", kubelet, "--out", folder, *options]
    return [Path(r["trace"]) for r in report(PROGRAM, *words)["results"] if "trace" in r]


def trace_of(folder, pod, name, faults, *options):
    """The trace on the newest release that violates the property."""
    folder = folder / name
    if found := list(folder.glob("*.itf.json")):
        return found[0]
    folder.mkdir()
    scenario = {"podproofScenario": 1, "name": name, "pods": [pod], "properties": [name]}
    (folder / "scenario.json").write_text(json.dumps(scenario))
    bounds = ["--property", name, "--faults", faults, "--max-faults", faults.count(",") + 1]
    bounds.append("--no-diagnosis")
    return traces(folder, folder / "scenario.json", UPSTREAM[0], *bounds, *options)[0]


def released(scenario):
    """The scenario's trace as an earlier podproof wrote it, with merged steps."""
    return max((ROOT / "tests/data/released/traces").glob(f"{scenario}.*.itf.json"))


def reproduce(trace, release, out, *options):
    return report(LAB, "reproduce", trace, "--k8s", KUBERNETES / release, "--out", out, *options)
