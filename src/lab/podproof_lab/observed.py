"""A recording of one pod, as values of the model's variables."""

from collections.abc import Sequence
from dataclasses import dataclass

from .pods import GATE, condition, statuses
from .shape import EXIT_CODES, Container, Shape
from .support import Json
from .trace import State

WRITER = "status writer"
KNOWN_REASONS = ("Evicted", "Preempting", "DeadlineExceeded", "Terminated")
EXIT_REASONS = {"ContainerStatusUnknown": "lost", "Unknown": "rebooted", "StartError": "startError"}
CONDITIONS = {
    "sandboxReady": "PodReadyToStartContainers",
    "initialized": "Initialized",
    "containersReady": "ContainersReady",
    "ready": "Ready",
}


@dataclass
class Observation:
    time: str
    actor: str
    values: State
    # The line of the stream that was the last to arrive.
    line: int


def _flag(value: object) -> str:
    return "true" if value else "false"


def _exit(state: Json) -> str:
    if not (ended := state.get("terminated")):
        return "none"
    if ended["exitCode"] == 0:
        return "success" if ended.get("reason") else "invented"
    usual = "retryable" if ended["exitCode"] in EXIT_CODES["retryable"] else "error"
    return EXIT_REASONS.get(ended.get("reason"), usual)


def _shown(status: Json) -> str:
    state = status.get("state", {})
    if not status or state.keys() & {"running", "terminated"}:
        return next(iter(state), "absent")
    reason = state.get("waiting", {}).get("reason")
    if reason in ("ContainerCreating", "PodInitializing"):
        return "creating"
    return "blocked" if reason else "created"


def status_values(shape: Shape, pod: Json, instance_ids: dict[str, list[str]]) -> State:
    reason = pod["status"].get("reason")
    values = {name: condition(pod, kind) or "absent" for name, kind in CONDITIONS.items()} | {
        "phase": pod["status"].get("phase", "Pending"),
        "reason": reason if reason in KNOWN_REASONS else "Rejected" if reason else "none",
        "gate": _flag(condition(pod, GATE) == "True"),
    }
    for each in shape.containers:
        status: Json = next((s for s in statuses(pod) if s["name"] == each.label), {})
        known = instance_ids.get(each.label, [])
        identifier = status.get("containerID", "").rpartition("/")[2]
        entry = {
            "state": _shown(status),
            "exit": _exit(status.get("state", {})),
            "last": _exit(status.get("lastState", {})),
            "restarts": str(status.get("restartCount", 0)),
            "instance": str(known.index(identifier) + 1 if identifier in known else 0),
            "ready": _flag(status.get("ready")),
            "started": _flag(status.get("started", "running" in status.get("state", {}))),
        }
        values |= {f"containers[{each.name}].{key}": value for key, value in entry.items()}
    return {"api.status." + name: value for name, value in values.items()}


def observations(
    shape: Shape, pod: str, events: Sequence[Json], actions: Sequence[Json]
) -> list[Observation]:
    """One for each change, up to the clean-up."""
    observer = _Observer(shape, pod, actions)
    result = [Observation("", "", {}, 0)]
    line = 0
    for action in actions:
        if action["action"] == "clean-up":
            break
        actor = "node"
        if action["source"] == "watch":
            line = action["line"]
            actor = observer.see(events[line - 1])
        elif action.get("pod", pod) == pod:
            observer.learn(action)
        if observer.values != result[-1].values:
            result.append(Observation(action["time"], actor, dict(observer.values), line))
    return result


class _Observer:
    def __init__(self, shape: Shape, pod: str, actions: Sequence[Json]) -> None:
        self.values: State = {}
        self._shape, self._pod = shape, pod
        self._uid = ""
        self._ids: dict[str, list[str]] = {}
        self._begun: set[str] = set()
        self._deleter = WRITER
        self._in_gap = False
        self._patched = {a["resourceVersion"] for a in actions if a["action"] == "patch/status"}

    def see(self, event: Json) -> str:
        """Returns who made the change."""
        pod, metadata = event["object"], event["object"]["metadata"]
        if metadata["name"] != self._pod:
            return ""
        self._uid = self._uid or metadata["uid"]
        if metadata["uid"] != self._uid:
            # A static pod's next mirror gets its status by right.
            self.values["api.replaced"] = "true"
            self.values["api.replacementWritten"] = _flag(statuses(pod) and not self._shape.static)
            return WRITER
        before = dict(self.values)
        life = {None: "live", 0: "expired"}.get(metadata.get("deletionGracePeriodSeconds"))
        self.values["api.life"] = "gone" if event["type"] == "DELETED" else life or "terminating"
        self.values |= status_values(self._shape, pod, self._ids)
        changed = {name for name, value in self.values.items() if before.get(name) != value}
        if "api.life" in changed:
            if before.get("api.life", "live") != "live":
                return self._deleter
            # A pod that is terminal when it is deleted goes at once.
            if self.values["api.life"] != "terminating":
                self._deleter = "client"
            return "client"
        if metadata["resourceVersion"] in self._patched:
            return "client"
        return "node controller" if self._in_gap and changed == {"api.status.ready"} else WRITER

    def learn(self, action: Json) -> None:
        kind = action["action"]
        each = next((c for c in self._shape.containers if c.label == action.get("container")), None)
        if each and action["source"] == "runtime":
            self._learn_of(each, action)
        elif kind == "delete" and action["gracePeriodSeconds"] == 0:
            self._deleter = "client"
        elif kind in ("gap-begin", "gap-end"):
            self._in_gap = kind == "gap-begin"
        elif kind == "remove-static-pod":
            self.values["node.manifestRemoved"] = "true"
        elif kind == "sandbox-start":
            for each in self._shape.containers:
                self._set(each, doneInSandbox="false")
        if kind in ("sandbox-exit", "power-off"):
            self.values["node.lostSandbox"] = "true"
        if kind in ("container-remove", "cri-call"):
            self.values["node.lostRecord"] = "true"
        for each in self._shape.containers:
            if self._get(each, "lastRun") == "running" and kind == "power-off":
                self._end(each, 255)
            if self._get(each, "lastRun") == "running" and kind == "kubelet-kill":
                self._record(each, "running", predates=True)

    def _learn_of(self, each: Container, action: Json) -> None:
        kind, ids = action["action"], self._ids.setdefault(each.label, [])
        if kind == "container-create":
            if ids and ids[-1] not in self._begun:
                self.values["node.lostRecord"] = "true"
            ids.append(action["id"])
            self._set(each, instance=str(len(ids)))
        elif kind in ("container-start", "container-exit") and action["id"] not in self._begun:
            # The exit of a short run can be reported before its start.
            self._begun.add(action["id"])
            self._set(each, ranAgain=_flag(self._get(each, "lastRun")), lastRun="running")
            self._set(each, passedProbe="false", failedProbe="false")
            self._record(each, "running")
        if kind == "container-exit":
            self._end(each, action["exitCode"])
        elif kind == "container-probe" and action["probe"] == "readiness":
            passed = action["answer"] in ("ok", "redirectToOtherHost")
            self._set(each, **{"passedProbe" if passed else "failedProbe": "true"})
            result = f"kubelet.containers[{each.name}].probes.readiness.result"
            self.values[result] = "passed" if passed else "failed"

    def _end(self, each: Container, code: int) -> None:
        self._set(each, lastRun="failed" if code else "succeeded", doneInSandbox=_flag(not code))
        if not code:
            self._set(each, everSucceeded="true")
        self._record(each, "exited")

    def _record(self, each: Container, state: str, predates: bool = False) -> None:
        self.values[f"node.runtime.containers[{each.name}].state"] = state
        self.values[f"node.runtime.containers[{each.name}].predatesKubelet"] = _flag(predates)

    def _get(self, each: Container, name: str) -> str | None:
        return self.values.get(f"node.containers[{each.name}].{name}")

    def _set(self, each: Container, **values: str) -> None:
        self.values |= {f"node.containers[{each.name}].{n}": v for n, v in values.items()}


def is_observable(name: str) -> bool:
    """Whether `observations` gives this variable, or else it has no bearing on any property."""
    hidden = name.endswith((".answer", ".stoppedAlone", ".runLost"))
    return not hidden and (name.startswith(("api.", "node.")) or name.endswith("readiness.result"))
