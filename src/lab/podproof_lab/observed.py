"""A recording of one pod, as values of the model's variables."""

from collections.abc import Sequence
from dataclasses import dataclass

from .bridge import View, views
from .observed_node import NodeObserver
from .observed_spec import spec_values
from .shape import Shape
from .support import Json
from .trace import State, flag

WRITER = "status writer"


@dataclass
class Observation:
    time: str
    actor: str
    values: State
    # The line of the stream that was the last to arrive.
    line: int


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
        actor = "container" if action["action"] == "container-exit" else "node"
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
        self._node = NodeObserver(shape, self.values)
        self._evicting = False
        resizes = (a for a in actions if a["action"] == "resize")
        self._sizes = {f"{a['millicpu']}m": a["size"] for a in resizes}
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
            self.values["api.replacementWritten"] = flag(written and not self._shape.static)
            return WRITER
        before = dict(self.values)
        self.values |= status_values(self._shape, view)
        self.values |= spec_values(self._shape, event["object"], self._sizes)
        for each in self._shape.containers:
            known = self._node.ids[each.label]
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
        edited = any(name.startswith(("api.spec", "api.placement")) for name in changed)
        evicted = self._evicting and changed == {"api.status.disruptionTarget"}
        if edited or evicted or metadata["resourceVersion"] in self._patched:
            return "client"
        return "node controller" if self._in_gap and changed == {"api.status.ready"} else WRITER

    def learn(self, action: Json) -> None:
        kind = action["action"]
        self._node.learn(action)
        if kind == "delete" and action["gracePeriodSeconds"] == 0:
            self._deleter = "client"
        elif kind in ("gap-begin", "gap-end"):
            self._in_gap = kind == "gap-begin"
        elif kind == "post/eviction":
            self._evicting = True


def is_observable(name: str) -> bool:
    """Whether `observations` gives this variable, or else it has no bearing on any property."""
    if name.endswith((".answer", ".stoppedAlone", ".runLost", ".oomKilled")):
        return False
    if name.startswith("kubelet.worker.plan.containers"):
        return name.endswith((".start", ".kill"))
    given = name.startswith(("api.", "node.", "kubelet.worker.pod.spec"))
    return given or name.endswith(("readiness.result", ".preStop"))


def visible(state: State) -> State:
    """What `observations` would give of a trace's state."""
    values = {name: value for name, value in state.items() if is_observable(name)}
    for name, value in state.items():
        # Why a container is stopped cannot be seen, but the call can.
        if name.endswith(".preStop") and value == "cut":
            plan = name.replace("kubelet.", "kubelet.worker.plan.", 1)
            values[plan.removesuffix("preStop") + "kill"] = "true"
    return values
