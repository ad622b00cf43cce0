"""A recording of one pod, as values of the model's variables."""

from collections.abc import Sequence
from dataclasses import dataclass

from .bridge import View, exit_codes, views
from .shape import Container, Shape
from .support import Json
from .trace import State

WRITER = "status writer"


@dataclass
class Observation:
    time: str
    actor: str
    values: State
    # The line of the stream that was the last to arrive.
    line: int


def _flag(value: object) -> str:
    return "true" if value else "false"


def status_values(shape: Shape, view: View) -> State:
    """With the names that the containers have in the model."""
    values = {}
    for name, value in view.values.items():
        label = name.partition("[")[2].partition("]")[0]
        if each := next((c for c in shape.containers if c.label == label), None):
            name = name.replace(f"[{label}]", f"[{each.name}]")
            # A real rule cannot name all errors as `restartOn` can, only the puppet's.
            if value == "retryable" and value not in each.restart_on:
                value = "error"
        values[name] = value
    return values


def observations(
    shape: Shape, pod: str, events: Sequence[Json], actions: Sequence[Json]
) -> list[Observation]:
    """One for each change, up to the clean-up."""
    observer = _Observer(shape, pod, actions)
    result = [Observation("", "", {}, 0)]
    line = 0
    seen = views(events)
    for action in actions:
        if action["action"] == "clean-up":
            break
        actor = "node"
        if action["source"] == "watch":
            line = action["line"]
            actor = observer.see(events[line - 1], seen[line])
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

    def see(self, event: Json, view: View) -> str:
        """Returns who made the change."""
        metadata = event["object"]["metadata"]
        if metadata["name"] != self._pod:
            return ""
        self._uid = self._uid or metadata["uid"]
        if metadata["uid"] != self._uid:
            # A static pod's next mirror gets its status by right.
            self.values["api.replaced"] = "true"
            written = set(view.of_containers("state")) != {"absent"}
            self.values["api.replacementWritten"] = _flag(written and not self._shape.static)
            return WRITER
        before = dict(self.values)
        self.values |= status_values(self._shape, view)
        for each in self._shape.containers:
            known = self._ids.get(each.label, [])
            shown = view.container_ids.get(each.label, "").rpartition("/")[2]
            number = known.index(shown) + 1 if shown in known else 0
            self.values[f"api.status.containers[{each.name}].instance"] = str(number)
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
                self._end(each, exit_codes()["rebooted"][0])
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
