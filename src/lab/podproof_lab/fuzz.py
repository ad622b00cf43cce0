"""Passes each pod's stream to `explain`, and shrinks what it rejects. Runs in the isolation."""

import json
from dataclasses import dataclass
from pathlib import Path

from . import checker, gates
from .batch import Batch, pod_name
from .cases import Case, simpler
from .cluster import Cluster
from .recording import reserve_name
from .support import Json, LabError, say

# A race does not go the same way each time.
COPIES = 2
MOST_PODS_AT_ONCE = 40


@dataclass
class Outcome:
    case: Case
    stream: Path
    pod: str
    faults: list[str]
    # An entry of explain's `pods`.
    finding: Json


@dataclass
class Fuzzer:
    cluster: Cluster
    release: str
    seconds_per_pod: int
    # podproof's options for gates and switches.
    changes: list[str]

    def run(self, stem: str, cases: list[Case]) -> list[Outcome]:
        batch = Batch(self.cluster, reserve_name(self.cluster, stem), cases)
        batch.run()
        actions = batch.recording.actions()
        # A pod to which nothing happens is always explained.
        self.cluster.daemons.check()
        undisturbed = any(case.must_start() for case in cases)
        if undisturbed and not any(action["action"] == "container-start" for action in actions):
            raise LabError(
                f"the node started no container; see {batch.recording.save().name} and --logs"
            )
        faults = [_faults(case, pod_name(i), actions) for i, case in enumerate(cases)]
        for i, case in enumerate(cases):
            batch.recording.note("case", pod=pod_name(i), faults=faults[i], case=case.to_json())
        stream = batch.recording.save()
        return [self._explain(case, stream, pod_name(i), faults[i]) for i, case in enumerate(cases)]

    def _explain(self, case: Case, stream: Path, pod: str, faults: list[str]) -> Outcome:
        options = [*self.release_options(), "--pod", pod, "--faults", ",".join(faults) or "none"]
        report = checker.ask(
            checker.INSIDE, "explain", stream, *options, "--time", self.seconds_per_pod
        )
        return Outcome(case, stream, pod, faults, report["pods"][0])

    def release_options(self) -> list[str]:
        version = self.cluster.control_plane.version
        plane = self.release if version == self.cluster.version else version.text
        return ["--kubelet", self.release, "--control-plane", plane, *self.changes]

    def shrink(self, rejected: Outcome, rounds: int) -> Outcome:
        """Each round runs the cases that are one step simpler, and keeps the smallest rejected."""
        for _ in range(rounds):
            groups: dict[object, list[Case]] = {}
            for case in simpler(rejected.case):
                groups.setdefault(case.node_events, []).append(case)
            still: list[Outcome] = []
            for group in groups.values():
                if not still:
                    outcomes = self.run("shrink", (group * COPIES)[:MOST_PODS_AT_ONCE])
                    still = [o for o in outcomes if o.finding["verdict"] == "rejected"]
            if not still:
                break
            rejected = min(still, key=lambda outcome: outcome.case.size())
            say(f"shrunk to {len(rejected.case.events + rejected.case.node_events)} events")
        return rejected


def _faults(case: Case, pod: str, actions: list[Json]) -> list[str]:
    """Only faults that the lab caused, or saw in containerd's answers, may explain a pod."""
    faults = set(case.faults())
    failed = {
        a["method"] for a in actions if (a["action"], a.get("pod")) == ("container-error", pod)
    }
    if failed & {gates.CREATE, gates.START}:
        faults.add("failed-start")
    if gates.CREATE in failed and "reboot" in faults:
        faults.add("lost-records")  # containerd loses track of a half-made container
    return sorted(faults)


def keep(outcome: Outcome) -> Path:
    """Writes the case, the pod's own stream and its faults. Returns the case's path."""
    folder = outcome.stream.parent / str(outcome.finding["verdict"])
    folder.mkdir(exist_ok=True)
    stem = f"{outcome.stream.stem}-{outcome.pod}"
    lines = outcome.stream.read_bytes().splitlines(keepends=True)
    own = [line for line in lines if json.loads(line)["object"]["metadata"]["name"] == outcome.pod]
    (folder / f"{stem}.jsonl").write_bytes(b"".join(own))
    (folder / f"{stem}.faults").write_text((",".join(outcome.faults) or "none") + "\n")
    path = folder / f"{stem}.case.json"
    path.write_text(json.dumps(outcome.case.to_json(), indent=1) + "\n")
    return path
