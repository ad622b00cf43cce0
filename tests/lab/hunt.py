#!/usr/bin/env python3
"""Tries the violations that the checker finds in 1.34 on a real kubelet: docs/defects.md."""

import argparse
import concurrent.futures
import tempfile
from pathlib import Path

from common import reproduce, traces

RELEASE = "1.34.3"
# The property and the faults. The shortest trace among the pods of the scenarios is played.
CASES = [
    ("terminal-phase-immutable", "eviction"),
    ("terminal-phase-immutable", "preemption"),
    ("terminal-phase-immutable", "deadline"),
    ("terminal-phase-immutable", "shutdown"),
    ("terminal-phase-immutable", "node-deleted"),
    ("terminal-phase-immutable", "delete"),
    ("success-is-final", "eviction"),
    ("terminal-implies-stopped", "eviction"),
    ("terminal-implies-stopped", "preemption"),
    ("terminal-implies-stopped", "deadline"),
    ("terminal-implies-stopped", "shutdown"),
    ("terminal-implies-stopped", "node-deleted"),
    ("terminal-not-ready", "node-deleted"),
    ("succeeded-means-all-exited-zero", "delete"),
    ("succeeded-means-all-exited-zero", "eviction"),
    ("succeeded-means-all-exited-zero", "preemption"),
    ("never-means-no-restart", "eviction"),
    ("ready-converges", "sandbox-loss,failed-start"),
    ("ready-converges", "eviction,kubelet-restart"),
    ("ready-converges", "lost-records,kubelet-restart"),
]


def hunt(name, faults, out, tries):
    folder = out / f"{name}.{faults}"
    options = ["--property", name, "--faults", faults]
    for scenario in ("two-faults", "two-faults-server"):
        if found := traces(folder, scenario, RELEASE, *options):
            break
    else:
        return f"{name} under {faults}: the checker finds no violation"
    trace = min(found, key=lambda path: path.read_text().count('"action"'))
    result = reproduce(trace, RELEASE, folder, "--tries", tries)
    lines = [f"{name} under {faults}: {result['hits']} of {tries}; {trace}"]
    causes = [(s["step"], s["cannotForce"]) for s in result["schedule"] if "cannotForce" in s]
    causes += [(m["step"], m["cause"]) for each in result["tries"] for m in each["missed"][:1]]
    return "\n".join(lines + [f"    step {step}: {cause}" for step, cause in sorted(set(causes))])


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("words", nargs="*", help="only the cases whose name has one of these")
    parser.add_argument("--out", type=Path, help="keep the traces and recordings here")
    parser.add_argument("--tries", type=int, default=5)
    parser.add_argument("--jobs", type=int, default=3, help="how many labs run at once")
    options = parser.parse_args()
    cases = [c for c in CASES if any(word in ".".join(c) for word in options.words or [""])]
    with (
        tempfile.TemporaryDirectory() as scratch,
        concurrent.futures.ThreadPoolExecutor(options.jobs) as pool,
    ):
        out = options.out or Path(scratch)
        for text in pool.map(lambda case: hunt(*case, out, options.tries), cases):
            print(text, flush=True)


if __name__ == "__main__":
    main()
