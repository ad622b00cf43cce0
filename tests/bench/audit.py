#!/usr/bin/env python3
"""Measures `podproof audit`: speed against jq, and memory against the number of pods.

The streams are copies of one release's recordings under new UIDs, so they have real fields and a
real share of findings. Times are CPU seconds of one process, user plus system.
"""

import argparse
import itertools
import json
import subprocess
import sys
import tempfile
import uuid
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
MEGABYTE = 1_000_000
PLACEHOLDER = "<uid>"


@dataclass
class Usage:
    seconds: float
    megabytes: float
    output: str


def measure(command: list[str], chunks: Iterable[bytes] = ()) -> Usage:
    """Runs under GNU time, since a child of Python starts with Python's peak memory."""
    with tempfile.NamedTemporaryFile("r") as usage, tempfile.TemporaryFile("w+") as output:
        timed = ["time", "--quiet", "-f", "%U %S %M", "-o", usage.name, *command]
        with subprocess.Popen(timed, stdin=subprocess.PIPE, stdout=output) as process:
            assert process.stdin is not None
            process.stdin.writelines(chunks)
        # An audit that finds errors exits with 1.
        if process.returncode not in (0, 1):
            sys.exit(f"{' '.join(command)}: exit status {process.returncode}")
        user, system, kibibytes = map(float, usage.read().split())
        output.seek(0)
        last_line = output.read().strip().rpartition("\n")[2]
        return Usage(user + system, kibibytes * 1024 / MEGABYTE, last_line)


def load_lives(recordings: Path) -> list[list[bytes]]:
    """The events of each recorded pod, with its UID taken out."""
    lives: dict[str, list[bytes]] = {}
    for path in sorted(recordings.glob("*.jsonl")):
        if path.name.endswith(".actions.jsonl"):
            continue
        for line in path.read_bytes().splitlines(keepends=True):
            if uid := json.loads(line)["object"]["metadata"].get("uid"):
                lives.setdefault(uid, []).append(line.replace(uid.encode(), PLACEHOLDER.encode()))
    if not lives:
        sys.exit(f"{recordings}: no recordings; run ./dev build first")
    return list(lives.values())


def as_pod(event: bytes, number: int) -> bytes:
    return event.replace(PLACEHOLDER.encode(), str(uuid.UUID(int=number)).encode())


def churn(lives: list[list[bytes]], size: int, at_once: int = 5000) -> Iterator[bytes]:
    """Whole lives, interleaved, until `size` bytes are reached."""
    pods = enumerate(itertools.cycle(lives))
    while True:
        batch = list(itertools.islice(pods, at_once))
        for step in range(max(len(life) for _, life in batch)):
            for number, life in batch:
                if size <= 0:
                    return
                if step < len(life):
                    event = as_pod(life[step], number)
                    size -= len(event)
                    yield event


def running_pod(lives: list[list[bytes]], containers: int) -> bytes:
    """A recorded event of a running pod with so many containers."""
    for event in itertools.chain.from_iterable(lives):
        pod = json.loads(event)["object"]
        count = len(pod["spec"]["containers"]) + len(pod["spec"].get("initContainers", []))
        if count == containers and pod["status"]["phase"] == "Running":
            return event
    sys.exit(f"no recorded pod has {containers} containers")


def as_list(event: bytes, pods: int) -> Iterator[bytes]:
    item = json.dumps(json.loads(event)["object"]).encode()
    yield b'{"apiVersion":"v1","kind":"List","items":['
    for number in range(pods):
        yield (b"," if number else b"") + as_pod(item, number)
    yield b"]}"


def report(name: str, figure: str, met: bool) -> bool:
    print(f"{'ok  ' if met else 'MISS'} {name}: {figure}", flush=True)
    return met


def bench_speed(audit: list[str], lives: list[list[bytes]], megabytes: int) -> list[bool]:
    with tempfile.NamedTemporaryFile(suffix=".jsonl") as stream:
        stream.writelines(churn(lives, megabytes * MEGABYTE))
        stream.flush()
        ours = min((measure([*audit, stream.name]) for _ in range(3)), key=lambda u: u.seconds)
        ruled = [*audit, "--rules", str(ROOT / "examples/beliefs.yaml"), stream.name]
        with_rules = min(measure(ruled).seconds for _ in range(3))
        jq = measure(["jq", "empty", stream.name])
    seconds = max(ours.seconds, 0.01)
    rate, lead = megabytes / seconds, jq.seconds / seconds
    print(f"     {megabytes} MB: {ours.output}")
    return [
        report("speed", f"{seconds:.2f} s, {rate:.0f} MB/s, {ours.megabytes:.0f} MB", rate >= 400),
        report("against `jq empty`", f"{jq.seconds:.2f} s, {lead:.1f} times ours", lead >= 10),
        report("with the 11 rules of examples/", f"{with_rules:.2f} s", with_rules <= 2 * seconds),
    ]


def bench_memory(audit: list[str], lives: list[list[bytes]], pods: int) -> list[bool]:
    event = running_pod(lives, containers=3)
    streams: dict[str, Iterable[bytes]] = {
        "1 event each": (as_pod(event, n) for n in range(pods)),
        "3 events each": (as_pod(event, n % pods) for n in range(3 * pods)),
        "one List": as_list(event, pods),
    }
    results = []
    for name, chunks in streams.items():
        peak = measure([*audit, "-"], chunks).megabytes
        results.append(report(f"{pods} pods of 3 containers, {name}", f"{peak:.0f} MB", peak < 300))
    return results


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--build", type=Path, default=ROOT / "build", help="the build folder")
    parser.add_argument("--megabytes", type=int, default=1000, help="size of the timed stream")
    parser.add_argument("--pods", type=int, default=150_000, help="live pods, for memory")
    parser.add_argument("--release", default="1.34.3", help="whose recordings to copy")
    options = parser.parse_args()
    audit = [str(options.build / "podproof"), "audit"]
    lives = load_lives(options.build / "data/recordings" / options.release)
    results = bench_speed(audit, lives, options.megabytes)
    results += bench_memory(audit, lives, options.pods)
    return 0 if all(results) else 1


if __name__ == "__main__":
    sys.exit(main())
