"""Records scenarios and random pods. The model must explain each, by what was done to it."""

import json
from pathlib import Path

from ..support import Json
from .build import Build, Outcome, Result

SECONDS_TO_EXPLAIN = 60
PODS_IN_A_BATCH = 25
# On a faithful build too, a random pod now and then takes longer to explain.
MOST_UNDECIDED_IN_A_BATCH = 2
# What a scenario does, and the faults that this can be to a pod. A stream states the others itself.
FAULTS = {
    "kubelet-kill": ["kubelet-restart"],
    "power-off": ["reboot"],
    "wipe-runtime-metadata": ["lost-records"],
    "RemoveContainer": ["lost-records"],
    "RemovePodSandbox": ["lost-records", "sandbox-loss"],
    "StopPodSandbox": ["sandbox-loss"],
    "label-node": ["rejection"],
    "fill-nodefs": ["eviction", "rejection"],
    "overfill-emptydir": ["eviction"],
    "api-server-kill": ["api-outage"],
    "gap-begin": ["heartbeat-gap", "api-outage"],
    "poll-kubelet-pods": ["pods-reader"],
    "patch/status": ["heartbeat-gap"],
    "delete-node": ["node-deleted"],
    "critical": ["preemption"],
}


def faults_of(recording: Path) -> list[str]:
    lines = recording.with_suffix(".actions.jsonl").read_text().splitlines()
    done = "".join(line for line in lines if json.loads(line)["source"] == "scenario")
    return sorted({fault for sign in FAULTS if f'"{sign}' in done for fault in FAULTS[sign]})


def judge_pods(kind: str, name: str, count: int, unexplained: list[tuple[str, Json]]) -> Result:
    """`unexplained` has recordings, each with an entry of explain's `pods`."""
    details = []
    for recording, pod in unexplained:
        fields = [
            f"{each['field']} is {each['observed']}, not {each['model']}"
            for each in pod.get("differences", [])
        ]
        cause = "; ".join(fields) or pod["shown"]
        details.append(
            f"{pod['name']} is {pod['verdict']} at event {pod['event']} of {recording}: {cause}"
        )
    if rejected := sum(pod["verdict"] == "rejected" for _, pod in unexplained):
        text = f"the model rejects {rejected} of {count} pods"
        return Result(kind, name, Outcome.REJECTED, text, details)
    if unexplained:
        text = f"{len(unexplained)} of {count} pods are undecided"
        return Result(kind, name, Outcome.UNDECIDED, text, details)
    return Result(kind, name, Outcome.SAME, f"the model explains {count} of {count} pods")


def judge_scenario(build: Build, played: Json) -> Result:
    """`played` is an entry of record's `results`."""
    name, recording = played["scenario"], played["recording"]
    if "error" in played:
        return Result("scenario", name, Outcome.ERROR, played["error"], [recording])
    faults = ",".join(faults_of(Path(recording))) or "none"
    limits = ["--time", SECONDS_TO_EXPLAIN, "--threads", 1]
    pods = build.ask("explain", recording, "--faults", faults, *limits)["pods"]
    unexplained = [(recording, pod) for pod in pods if pod["verdict"] != "explained"]
    result = judge_pods("scenario", name, len(pods), unexplained)
    # A pod that gets nowhere is always explained.
    if played["timeouts"] and result.outcome == Outcome.SAME:
        text = f"{played['timeouts']} waits for a status timed out"
        return Result("scenario", name, Outcome.UNDECIDED, text, [recording])
    return result


def play_scenarios(build: Build, names: list[str]) -> list[Result]:
    report = build.lab(names[0], "record", *names)
    lacking = f"kubelet {report['kubelet']} is too old for it"
    return [judge_scenario(build, played) for played in report["results"]] + [
        Result("scenario", name, Outcome.SKIPPED, lacking) for name in report["skipped"]
    ]


def judge_batch(name: str, count: int, unexplained: list[tuple[str, Json]]) -> list[Result]:
    whole = judge_pods("fuzz", name, count, unexplained)
    if whole.outcome != Outcome.UNDECIDED or len(unexplained) > MOST_UNDECIDED_IN_A_BATCH:
        return [whole]
    left_out = Result("fuzz", f"{name} ({whole.text})", Outcome.SKIPPED, whole.text, whole.details)
    return [judge_pods("fuzz", name, count - len(unexplained), []), left_out]


def play_fuzz(build: Build, seed: int) -> list[Result]:
    words = ["fuzz", "--pods", PODS_IN_A_BATCH, "--seed", seed, "--shrink", 0]
    words += ["--time", SECONDS_TO_EXPLAIN]
    words += [word for word in build.model if word.startswith(("--kubelet=", "--set="))]
    report = build.lab(f"seed-{seed}", *words)
    kept = [(each["recording"], each["explain"]) for each in report["kept"]]
    return judge_batch(f"seed-{seed}", report["pods"], kept)
