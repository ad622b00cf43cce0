#!/usr/bin/env python3
"""Measures podproof beside SPIN and Rumur, and its other commands. Needs GNU time.

Exits with 1 if a target is missed, or if two checkers count different states.
"""

import argparse
import json
import random
import re
import shlex
import subprocess
import sys
import tempfile
from dataclasses import dataclass, field
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
SPIN = "-w -O2 -DSAFETY -DNOFAIR -DNOREDUCE -DNOBOUNDCHECK -DNOCLAIM"
RUMUR = "-q --threads 1 --deadlock-detection off --counterexample-trace off"
DEPLOYMENT = "check docs/examples/deployment.yaml --kubelet 1.34 --restarts 1 --max-faults 1"
EVICTION = (
    "--kubelet 1.34.3 --faults eviction --max-faults 1 --restarts 0 --time 600 --no-diagnosis"
    " --property terminal-phase-immutable,no-false-success"
)
Z3 = "check --engine z3 --no-diagnosis --scenario"
# A row's name, its command and its exit status. Each has a minute, but for those in PATIENCE.
COMMANDS = [
    ("two-servers", "check --scenario two-servers", 0),
    ("full-pod", "check --scenario full-pod", 0),
    ("deployment", f"{DEPLOYMENT} --time 600 --no-diagnosis", 1),
    ("z3", f"{Z3} stale-terminate --kubelet 1.5.3", 1),
    ("difftest", "difftest", 0),
    ("serve", "difftest --impl 'podproof serve'", 0),
    ("verify", "verify", 0),
]
PATIENCE = {"two-servers": 120, "full-pod": 120, "verify": 300, "serve": 30}


def snapshot_of(recordings: Path, count: int) -> dict[str, object]:
    """A List of versions of recorded pods. No two have a container's name in common."""
    paths = sorted(path for path in recordings.glob("*.jsonl") if ".actions" not in path.name)
    lines = [line for path in paths for line in path.read_text().splitlines()]
    pods = [json.loads(line)["object"] for line in random.Random(1).choices(lines, k=count)]
    for number, pod in enumerate(pods):
        pod["metadata"]["uid"] = f"pod-{number}"
        for key, items in (pod["spec"] | pod["status"]).items():
            if key.lower().endswith(("containers", "containerstatuses")):
                for container in items:
                    container["name"] += f"-{number}"
    return {"kind": "List", "items": pods}


@dataclass
class Usage:
    wall: float
    cpu: float
    mebibytes: float
    states: int


@dataclass
class Bench:
    program: Path
    scratch: Path
    missed: list[str] = field(default_factory=list)

    def measure(self, name: str, command: str, status: int = 0, tries: int = 1) -> Usage:
        """The fastest of some tries."""
        best = min((self.once(command, status) for _ in range(tries)), key=lambda one: one.wall)
        counts = f"{best.states:>13,}{best.states / best.cpu:>13,.0f}" if best.states else ""
        times = f"{best.wall:>8.2f}{best.cpu:>8.2f}{best.mebibytes:>10.0f}"
        print(f"{name:<34}{times}{counts}", flush=True)
        return best

    def once(self, command: str, status: int) -> Usage:
        usage = self.scratch / "usage"
        timed = ["time", "--quiet", "-f", "%e %U %S %M", "-o", str(usage), "sh", "-c", command]
        run = subprocess.run(timed, cwd=ROOT, stdout=subprocess.PIPE, text=True, check=False)
        if run.returncode != status:
            sys.exit(f"{command}: exit status {run.returncode}, not {status}")
        wall, user, system, kilobytes = map(float, usage.read_text().split())
        if run.stdout.startswith("{"):
            states = json.loads(run.stdout).get("states", 0)
        else:
            counts = re.findall(r"(\d+) states, (?:stored|\d+ rules)", run.stdout)
            states = int(counts[-1]) if counts else 0
        return Usage(wall, user + system, kilobytes / 1024, states)

    def ours(self, words: str) -> str:
        return f"{shlex.quote(str(self.program))} {words}"

    def search(self, scenario: str, threads: int, tries: int) -> Usage:
        words = f"check --scenario {scenario} --no-reduce --threads {threads} --json"
        return self.measure(f"{scenario}, threads {threads}", self.ours(words), tries=tries)

    def build(self, scenario: str, language: str, steps: str) -> None:
        export = self.ours(f"export --scenario {scenario} --format {language}")
        subprocess.run(f"{export} > model && {steps}", shell=True, cwd=self.scratch, check=True)

    def spin(self, scenario: str, states: int, tuned: bool, tries: int = 1) -> Usage:
        """Tuned, it has a table that is sized in advance and stores its states as they are."""
        flags = f"{SPIN} -DNOCOMP" if tuned else SPIN
        self.build(scenario, "promela", f"spin -o2 -a model && cc {flags} -o pan pan.c")
        table = f"-w{states.bit_length() + 2}" if tuned else ""
        name = f"{scenario}, SPIN {'tuned' if tuned else 'default'}"
        return self.same(states, name, f"{self.scratch}/pan -n -m200000 {table}", tries)

    def rumur(self, scenario: str, states: int) -> Usage:
        compile_it = "cc -w -O3 -march=native -o checker checker.c -lpthread -latomic"
        # Its capacity is in bytes of states, and it grows when three quarters full.
        generate = f"rumur {RUMUR} --set-capacity {states * 512} -o checker.c model"
        self.build(scenario, "murphi", f"{generate} && {compile_it}")
        return self.same(states, f"{scenario}, Rumur", f"{self.scratch}/checker", 1)

    def same(self, states: int, name: str, command: str, tries: int) -> Usage:
        usage = self.measure(name, command, tries=tries)
        if usage.states != states:
            self.missed.append(f"{name} has {usage.states:,} states, not {states:,}")
        return usage

    def expect(self, what: str, value: float, least: float = 0, most: float = 1e9) -> None:
        target = f"at least {least:g}" if least else f"at most {most:g}"
        print(f"    {what}: {value:.2f} ({target})", flush=True)
        if not least <= value <= most:
            self.missed.append(what)

    def against_peers(self, scenario: str, tries: int) -> None:
        one, two = self.search(scenario, 1, tries), self.search(scenario, 2, tries)
        plain = self.spin(scenario, one.states, tuned=False)
        tuned = self.spin(scenario, one.states, tuned=True)
        rumur = self.rumur(scenario, one.states)
        self.expect("times SPIN's speed", min(plain.cpu, tuned.cpu) / one.cpu, least=10)
        self.expect("times Rumur's speed", rumur.cpu / one.cpu, least=10)
        self.expect("share of SPIN's default memory", one.mebibytes / plain.mebibytes, most=0.5)
        self.expect("gain from two threads", one.wall / two.wall, least=1.7)

    def growth(self) -> None:
        small, large = self.search("bench", 1, 5), self.search("bench-large", 1, 2)
        growth = large.cpu / large.states / (small.cpu / small.states)
        self.expect("growth of the cost per state", growth, most=1.5)
        spin = self.spin("bench-large", large.states, tuned=False)
        self.expect("share of SPIN's default memory", large.mebibytes / spin.mebibytes, most=0.5)
        self.expect("million states per CPU second", large.states / large.cpu / 1e6, least=2)

    def pair(self) -> None:
        states = self.search("bench-pair", 2, 1).states
        spin = self.spin("bench-pair", states, tuned=True)
        check = self.ours("check --scenario bench-pair --json")
        reduced = self.measure("bench-pair, reduced", check, tries=5)
        self.expect("times sooner than SPIN", spin.wall / reduced.wall, least=50)

    def prove(self) -> None:
        folder = self.scratch / "proofs"
        proving = self.measure("prove", self.ours(f"prove --json --out {folder}"))
        cvc5 = f"ls {folder}/* | xargs -n1 -P2 cvc5 --incremental --bitblast=eager"
        checking = self.measure("cvc5", f"{cvc5} > {folder}.txt && ! grep -x sat {folder}.txt")
        self.expect("seconds for both", proving.wall + checking.wall, most=60)

    def within(self, name: str, words: str, status: int, seconds: float, mebibytes: float) -> None:
        usage = self.measure(name, self.ours(f"{words} --json"), status)
        if usage.wall > seconds or usage.mebibytes > mebibytes:
            self.missed.append(f"{name} in {seconds:g} s and {mebibytes:g} MiB")

    def wide(self) -> None:
        recordings = self.program.parent / "data" / "recordings" / "1.36.3"
        for name in ("wide-steps", "wide-mesh"):
            self.within(name, f"explain {recordings / name}.jsonl --kubelet 1.36.3", 0, 1, 190)
        snapshot = self.scratch / "snapshot.json"
        snapshot.write_text(json.dumps(snapshot_of(recordings, 5000)))
        self.within("snapshot", f"explain {snapshot} --kubelet 1.36.3", 0, 60, 1900)
        pod = self.scratch / "eight.json"
        containers = [{"name": f"step{i}"} for i in range(8)]
        spec = {"restartPolicy": "Never", "containers": containers}
        pod.write_text(json.dumps({"kind": "Pod", "metadata": {"name": "eight"}, "spec": spec}))
        self.command("eight", f"check {pod} {EVICTION}", 1)

    def command(self, name: str, words: str, status: int) -> None:
        if self.measure(name, self.ours(f"{words} --json"), status).wall > PATIENCE.get(name, 60):
            self.missed.append(f"the time of {name}")


def main() -> int:
    names = ["bench", "growth", "large", "pair", "prove", "wide", "sweep"]
    names += [name for name, _, _ in COMMANDS]
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("rows", nargs="*", help=f"only these of: {', '.join(names)}")
    parser.add_argument("--program", type=Path, default=ROOT / "build" / "podproof")
    arguments = parser.parse_args()
    if unknown := set(arguments.rows) - set(names):
        parser.error(f"unknown row {unknown.pop()}; valid choices: {', '.join(names)}")
    print(f"{'':<34}{'wall s':>8}{'CPU s':>8}{'peak MiB':>10}{'states':>13}{'per CPU s':>13}")
    with tempfile.TemporaryDirectory() as scratch:
        bench = Bench(arguments.program.resolve(), Path(scratch))
        for name in arguments.rows or names:
            match name:
                case "bench":
                    bench.against_peers("bench", tries=5)
                case "large":
                    bench.against_peers("bench-large", tries=2)
                case "growth":
                    bench.growth()
                case "pair":
                    bench.pair()
                case "prove":
                    bench.prove()
                case "wide":
                    bench.wide()
                case "sweep":
                    bench.within("sweep", "sweep", 0, 600, 7600)
                case _:
                    bench.command(*next(row for row in COMMANDS if row[0] == name))
    if bench.missed:
        print("missed: " + "; ".join(bench.missed), file=sys.stderr)
    return 1 if bench.missed else 0


if __name__ == "__main__":
    sys.exit(main())
