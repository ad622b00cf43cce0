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


def run(*words):
    return subprocess.run([str(word) for word in words], capture_output=True, text=True)


def report(*words):
    done = run(*words, "--json")
    assert done.returncode != 2 and done.stdout, f"{words}\n{done.stderr}"
    return json.loads(done.stdout) | {"status": done.returncode}


def traces(folder, scenario, kubelet, *options):
    words = ["check", "--scenario", scenario, "--kubelet", kubelet, "--out", folder, *options]
    return [Path(r["trace"]) for r in report(PROGRAM, *words)["results"] if "trace" in r]


def released(scenario):
    """The scenario's trace as an earlier podproof wrote it, with merged steps."""
    return max((ROOT / "tests/data/released/traces").glob(f"{scenario}.*.itf.json"))


def reproduce(trace, release, out, *options):
    return report(LAB, "reproduce", trace, "--k8s", KUBERNETES / release, "--out", out, *options)
