#!/usr/bin/env python3
"""Measures the engines, verify and difftest. Needs GNU time.

Fails if the search is smaller or slower than the targets, or a command gives another exit status.
"""

import argparse
import json
import subprocess
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
LEAST_STATES = 10_000_000
LEAST_STATES_PER_SECOND = 2_000_000
DEPLOYMENT = "check docs/examples/deployment.yaml --kubelet 1.34 --restarts 1 --max-faults 1"
Z3 = "check --engine z3 --scenario"


@dataclass
class Row:
    name: str
    words: list[str]
    status: int = 0


ROWS = [
    Row("search", ["check", "--scenario", "bench"]),
    Row("deployment", f"{DEPLOYMENT} --time 600".split(), 1),
    Row("verify", ["verify"]),
    Row("difftest", ["difftest"]),
    Row("serve", ["difftest", "--impl", "podproof serve"]),
    Row("z3-found", f"{Z3} false-success --kubelet 1.17.2".split(), 1),
    Row("z3-refuted", f"{Z3} false-success --kubelet 1.25.3 --depth 14".split()),
]


def measure(program: Path, row: Row) -> bool:
    with tempfile.NamedTemporaryFile("r") as usage:
        timed = ["time", "--quiet", "-f", "%e %U %S %M", "-o", usage.name, str(program)]
        command = [*timed, *row.words, "--json"]
        run = subprocess.run(command, cwd=ROOT, stdout=subprocess.PIPE, check=False)
        wall, user, system, kilobytes = map(float, usage.read().split())
    if run.returncode != row.status:
        sys.exit(f"{row.name}: exit status {run.returncode}, not {row.status}")
    states = json.loads(run.stdout).get("states", 0)
    rate = states / (user + system)
    counts = f"{states:>13,}{rate:>15,.0f}" if states else ""
    print(
        f"{row.name:<12}{wall:>8.1f}{user + system:>8.1f}{kilobytes / 1024:>10.0f}{counts}",
        flush=True,
    )
    return row.name != "search" or (states >= LEAST_STATES and rate >= LEAST_STATES_PER_SECOND)


def main() -> int:
    names = [row.name for row in ROWS]
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("rows", nargs="*", help=f"only these of: {', '.join(names)}")
    parser.add_argument("--program", type=Path, default=ROOT / "build" / "podproof")
    arguments = parser.parse_args()
    if unknown := set(arguments.rows) - set(names):
        parser.error(f"unknown row {unknown.pop()}; valid choices: {', '.join(names)}")
    print(f"{'':<12}{'wall s':>8}{'CPU s':>8}{'peak MiB':>10}{'states':>13}{'per CPU s':>15}")
    chosen = [row for row in ROWS if row.name in (arguments.rows or names)]
    missed = [row for row in chosen if not measure(arguments.program.resolve(), row)]
    if missed:
        sys.exit(f"the target is {LEAST_STATES_PER_SECOND:,} per CPU second on {LEAST_STATES:,}")
    return 0


if __name__ == "__main__":
    sys.exit(main())
