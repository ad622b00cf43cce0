"""Random pods, and what befalls each at what time. The same seed gives the same cases."""

import json
import random
from collections.abc import Iterator
from dataclasses import asdict, dataclass, replace

from . import gates
from .puppet import IGNORES_TERM
from .shape import PROBE_KINDS
from .support import Json

SECONDS = 22
# Each action, with its weight and the model's faults that it stands for.
POD_ACTIONS: dict[str, tuple[float, tuple[str, ...]]] = {
    "exit": (9, ()),
    "answer": (4, ()),
    "touch": (2, ()),
    "flip-gate": (1, ()),
    "hold": (3, ()),
    "delete": (2, ("delete",)),
    "delete-with-finalizer": (1, ("delete",)),
    "force-delete": (0.5, ("force-delete",)),
    "evict": (1.5, ("eviction",)),
    "pass-deadline": (0.7, ("deadline",)),
    "mark-unready": (0.7, ("heartbeat-gap",)),
    "kill-sandbox": (1, ("sandbox-loss",)),
    "remove-container": (1, ("lost-records",)),
    "remove-sandbox": (0.5, ("lost-records", "sandbox-loss")),
    "break-start": (0.7, ("failed-start",)),
    "fail-create": (0.7, ("failed-start",)),
    "fail-request": (0.7, ("api-outage",)),
}
NODE_ACTIONS: dict[str, tuple[float, tuple[str, ...]]] = {
    "restart-kubelet": (3, ("kubelet-restart",)),
    "reboot": (2, ("reboot",)),
    "reboot-wiped": (1, ("reboot", "lost-records")),
    "partition": (1, ("api-outage",)),
    "read-pods": (1, ("pods-reader",)),
}
# What `feature_cases` adds, with the faults that `explain` cannot read from the stream.
FEATURE_ACTIONS: dict[str, tuple[str, ...]] = {
    "slow-hook": (),
    "fail-hook": (),
    "add-ephemeral": (),
    "change-image": (),
    "resize": (),
    "take-back-resize": (),
    "evict-through-api": ("eviction-api",),
    "remove-scheduling-gate": (),
    "bind": (),
}
# The keys of a container, and of a pod, that came with version 2 of a case.
FEATURE_KEYS = (*gates.HOOKS, "restartAllOn", "resizePolicy", "placement")
# After these, a container that ran may be started again.
RESTARTING = (
    *("exit", "answer", "kill-sandbox", "remove-container", "remove-sandbox"),
    *("fail-hook", "change-image", "reboot", "reboot-wiped"),
)
# A seed's cases depend on the order.
HELD_CALLS = (
    *(gates.CREATE, gates.RUN_SANDBOX, gates.START, gates.STOP, gates.STOP_SANDBOX),
    *(gates.REMOVE, gates.WATCH, gates.GET, gates.PATCH),
)


@dataclass(frozen=True)
class Event:
    # Seconds after the pod's creation.
    at: float
    action: str
    container: str = ""
    # A kind of call, of probe or of hook, or what is wrong with an image or a size.
    kind: str = ""
    # An exit code, whether a probe passes or a hook fails, tenths of a second, or an image.
    value: int = 0

    def faults(self) -> tuple[str, ...]:
        if (self.action, self.kind) == ("slow-hook", gates.PRE_STOP):
            return ("grace-expiry", "hung-hook")
        if (self.action, self.kind) == ("change-image", "missing"):
            return ("failed-start",)
        if self.action in FEATURE_ACTIONS:
            return FEATURE_ACTIONS[self.action]
        return (POD_ACTIONS | NODE_ACTIONS)[self.action][1]


@dataclass(frozen=True)
class Case:
    # As in a scenario file.
    pod: Json
    on_term: dict[str, int]
    events: tuple[Event, ...]
    # These befall all pods on the node.
    node_events: tuple[Event, ...]
    feature_gates: tuple[str, ...] = ()

    def faults(self) -> list[str]:
        return sorted({f for event in self.events + self.node_events for f in event.faults()})

    def must_start(self) -> bool:
        """Whether nothing that befalls the pod itself keeps its containers from starting."""
        return "placement" not in self.pod and not any(event.faults() for event in self.events)

    def may_restart(self, event: Event) -> bool:
        inits = [each["name"] for each in self.pod["containers"] if each["role"] == "init"]
        return event.action in RESTARTING and not (
            event.action == "exit" and event.container in inits
        )

    def panics_kubelet(self) -> bool:
        """Without cgroups it does so when it restarts a container whose resize it has accepted."""
        resized = any((event.action, event.kind) == ("resize", "failing") for event in self.events)
        asks = any(
            each.get("resizePolicy") == "RestartContainer" for each in self.pod["containers"]
        )
        return resized and (asks or any(map(self.may_restart, self.events + self.node_events)))

    def _version(self) -> int:
        """The lowest that can say it all."""
        parts = [self.pod, *self.pod["containers"]]
        is_new = (
            self.feature_gates
            or any(event.action in FEATURE_ACTIONS for event in self.events)
            or any(part.keys() & FEATURE_KEYS or part.get("role") == "ephemeral" for part in parts)
        )
        return 2 if is_new else 1

    def size(self) -> int:
        return len(json.dumps(self.to_json()))

    def to_json(self) -> Json:
        return {
            "podproofCase": self._version(),
            **({"featureGates": list(self.feature_gates)} if self.feature_gates else {}),
            "pod": self.pod,
            "onTerm": self.on_term,
            "events": [asdict(event) for event in self.events + self.node_events],
        }


def _pick(rng: random.Random, table: dict[str, tuple[float, tuple[str, ...]]]) -> str:
    return rng.choices(list(table), [weight for weight, _ in table.values()])[0]


def _random_pod(rng: random.Random, minor: int) -> Json:
    inits = ["init", "sidecar"] if minor >= 29 else ["init"]
    roles = [rng.choice(inits) for _ in range(rng.choices([0, 1, 2], [5, 4, 1])[0])]
    roles += ["app"] * (2 if len(roles) < 2 and rng.random() < 0.25 else 1)
    containers: list[Json] = [{"name": f"{r}{i}", "role": r} for i, r in enumerate(roles)]
    for each in containers:
        for kind in PROBE_KINDS[minor < 18 :] if each["role"] != "init" else ():
            if rng.random() < 0.2:
                each[kind] = ["ok", "error"]
    policy = rng.choice(["Always", "OnFailure", "Never"])
    return {"restartPolicy": policy, "containers": containers, "readinessGate": rng.random() < 0.1}


def _random_event(rng: random.Random, pod: Json) -> Event | None:
    at, action = round(rng.triangular(0, SECONDS, 4), 2), _pick(rng, POD_ACTIONS)
    target = rng.choice(pod["containers"])
    if action == "exit":
        return Event(at, action, target["name"], value=rng.choice([0, 1]))
    if action == "answer":
        kinds = [kind for kind in PROBE_KINDS if kind in target]
        return Event(at, action, target["name"], rng.choice(kinds), 0) if kinds else None
    if action == "hold":
        kind = rng.choice(HELD_CALLS)
        # The one writer serves every pod.
        longest = 10 if kind in gates.WRITER_CALLS else 50
        return Event(at, action, kind=kind, value=rng.randint(2, longest))
    if action in ("remove-container", "break-start", "fail-create"):
        return Event(at, action, target["name"])
    return Event(at, action) if action != "flip-gate" or pod["readinessGate"] else None


def random_case(rng: random.Random, minor: int, node_events: tuple[Event, ...]) -> Case:
    pod = _random_pod(rng, minor)
    events = [e for _ in range(rng.randint(1, 5)) if (e := _random_event(rng, pod))]
    # Most probes recover, and most init containers succeed, or little else would happen.
    for failure in [e for e in events if e.action == "answer" and rng.random() < 0.8]:
        events.append(replace(failure, at=round(failure.at + rng.uniform(1, 5), 2), value=1))
    for each in pod["containers"]:
        for _ in range(rng.choice([0, 1, 1, 2, 2]) if each["role"] == "init" else 0):
            events.append(Event(round(rng.uniform(0, 5), 2), "exit", each["name"]))
    on_term = {c["name"]: rng.choice([0, 0, 1, IGNORES_TERM]) for c in pod["containers"]}
    return Case(pod, on_term, tuple(sorted(events, key=lambda e: e.at)), node_events)


def random_batch(seed: int, number: int, size: int, minor: int) -> list[Case]:
    rng = random.Random(f"{seed}/{number}")
    at = round(rng.uniform(3, SECONDS), 2)
    node_events = (Event(at, _pick(rng, NODE_ACTIONS)),) if rng.random() < 0.5 else ()
    return [random_case(rng, minor, node_events) for _ in range(size)]


def simpler(case: Case) -> Iterator[Case]:
    """Each lacks one event, container, probe, hook or rule."""
    for index in range(len(case.node_events)):
        yield replace(case, node_events=case.node_events[:index] + case.node_events[index + 1 :])
    for index in range(len(case.events)):
        yield replace(case, events=case.events[:index] + case.events[index + 1 :])
    if "placement" in case.pod:
        pod = {key: value for key, value in case.pod.items() if key != "placement"}
        events = tuple(e for e in case.events if e.action not in ("bind", "remove-scheduling-gate"))
        yield replace(case, pod=pod, events=events)
    containers = case.pod["containers"]
    for each in containers:
        name, others = each["name"], [c for c in containers if c is not each]
        if any(c["role"] == "app" for c in others):
            events = tuple(e for e in case.events if e.container != name)
            on_term = {key: code for key, code in case.on_term.items() if key != name}
            yield replace(
                case, pod=case.pod | {"containers": others}, on_term=on_term, events=events
            )
        for kind in (key for key in each if key not in ("name", "role")):
            bare = {key: value for key, value in each.items() if key != kind}
            pod = case.pod | {"containers": [bare if c is each else c for c in containers]}
            events = tuple(e for e in case.events if (e.container, e.kind) != (name, kind))
            yield replace(case, pod=pod, events=events)
