"""Adds hooks, restart rules, ephemeral containers and changes of the spec to random cases."""

import copy
import random
from collections.abc import Callable, Sequence
from dataclasses import replace

from .bridge import exit_codes
from .cases import SECONDS, Case, Event
from .editor import SURPLUS
from .gates import POST_START, PRE_STOP
from .puppet import IGNORES_TERM
from .support import Json

MOST_CONTAINERS = 3
ENDINGS = ("delete", "delete-with-finalizer", "evict", "evict-through-api")


class Draft:
    """A case that is being added to. Each public method adds one feature."""

    def __init__(self, rng: random.Random, case: Case) -> None:
        self._rng, self._case = rng, case
        self._pod, self._on_term = copy.deepcopy(case.pod), dict(case.on_term)
        self._events = list(case.events)

    def case(self) -> Case:
        events = tuple(sorted(self._events, key=lambda event: event.at))
        case = replace(self._case, pod=self._pod, on_term=self._on_term, events=events)
        if not case.panics_kubelet():
            return case
        calm = replace(case, events=tuple(e for e in events if not case.may_restart(e)))
        if not calm.panics_kubelet():
            return calm
        deferred = (replace(e, kind="deferred") if e.action == "resize" else e for e in events)
        return replace(case, events=tuple(deferred))

    def _chance(self, share: float) -> bool:
        return self._rng.random() < share

    def _time(self) -> float:
        return round(self._rng.triangular(0, SECONDS, 6), 2)

    def _after(self, moment: float, longest: float = 6) -> float:
        return round(moment + self._rng.uniform(0.1, longest), 2)

    def _container(self, *roles: str) -> Json:
        return self._rng.choice([c for c in self._pod["containers"] if c["role"] in roles])

    def _add(self, at: float, action: str, name: str = "", kind: str = "", value: int = 0) -> None:
        self._events.append(Event(at, action, name, kind, value))

    def _hook(self, kind: str, slow: tuple[int, int]) -> None:
        each = self._container("app", "sidecar")
        each[kind] = True
        at = 0 if self._chance(0.7) else self._time()
        if self._chance(0.4):
            self._add(at, "slow-hook", each["name"], kind, self._rng.randint(*slow))
        if self._chance(0.35):
            self._add(at, "fail-hook", each["name"], kind, 1)
            if self._chance(0.5):
                self._add(self._after(at + 2), "fail-hook", each["name"], kind, 0)

    def post_start(self) -> None:
        self._hook(POST_START, (5, 60))

    def pre_stop(self) -> None:
        # The grace period is 2 s.
        self._hook(PRE_STOP, (5, 60))
        if not any(event.action in ENDINGS for event in self._events):
            self._add(self._after(4, 14), self._rng.choice(ENDINGS[:3]))

    def ephemeral(self) -> None:
        if len(self._pod["containers"]) >= MOST_CONTAINERS:
            return
        name, at = "debug", self._time()
        self._pod["containers"].append({"name": name, "role": "ephemeral"})
        self._on_term[name] = self._rng.choice([0, 1, IGNORES_TERM])
        self._add(at, "add-ephemeral", name)
        if self._chance(0.6):
            self._add(self._after(at), "exit", name, value=self._rng.choice([0, 1]))
        if self._chance(0.15):
            self._add(self._after(at), "remove-container", name)
        elif self._chance(0.15):
            self._add(max(0, round(at - 1, 2)), "break-start", name)

    def own_policy(self) -> None:
        each = self._container("app", "init")
        policies = ["Never", "OnFailure"] + ["Always"] * (each["role"] == "app")
        each["restartPolicy"] = self._rng.choice(policies)
        codes = [0, 1]
        if self._chance(0.5):
            exits = [["retryable"], ["retryable", "rebooted"], ["success"]]
            each["restartOn"] = self._rng.choice(exits)
            codes += 2 * exit_codes()[each["restartOn"][0]]
        self._add(self._time(), "exit", each["name"], value=self._rng.choice(codes))

    def restart_all(self) -> None:
        each = self._container("app", "init", "sidecar")
        each["restartAllOn"] = ["restartsAll"]
        at = self._time()
        self._add(at, "exit", each["name"], value=exit_codes()["restartsAll"][0])
        for init in (c for c in self._pod["containers"] if c["role"] == "init"):
            self._add(self._after(at), "exit", init["name"])

    def image_change(self) -> None:
        name, at = self._container("app", "init", "sidecar")["name"], self._time()
        self._add(at, "change-image", name, "missing" if self._chance(0.3) else "", 1)
        if self._chance(0.5):
            self._add(self._after(at), "change-image", name, value=self._rng.choice([0, 0, 2]))

    def eviction_api(self) -> None:
        self._add(self._time(), "evict-through-api")

    def resize(self) -> None:
        each, at = self._container("app", "sidecar"), self._time()
        outcome = self._rng.choice(list(SURPLUS))
        self._add(at, "resize", each["name"], outcome)
        if outcome != "failing" and self._chance(0.5):
            self._add(self._after(at), "take-back-resize", each["name"])

    def scheduling_gate(self) -> None:
        self._pod["placement"] = self._rng.choice(["gated", "gated", "unbound"])
        at = 0.0
        if self._pod["placement"] == "gated":
            self._add(at := self._after(at, 2), "remove-scheduling-gate")
        if self._chance(0.9):
            self._add(self._after(at, 2), "bind")


def with_features(cases: list[Case], seed: int, number: int, features: Sequence[str]) -> list[Case]:
    """Most cases get one or two. They are drawn apart, so the plain cases stay what they are."""
    rng = random.Random(f"{seed}/{number}/features")
    result = []
    for case in cases:
        draft = Draft(rng, case)
        count = min(len(features), rng.choices([0, 1, 2], [2, 5, 3])[0])
        for name in rng.sample(features, count):
            add: Callable[[], None] = getattr(draft, name.replace("-", "_"))
            add()
        result.append(draft.case())
    return result
