"""A pod as scenarios and traces describe it."""

import re
from dataclasses import dataclass, field

from .gates import HOOKS
from .support import Json

PROBE_KINDS = ("startup", "readiness", "liveness")


@dataclass
class Container:
    name: str
    # The name in the real pod, which must be a DNS label.
    label: str
    role: str = "app"
    policy: str | None = None
    can_succeed: bool = True
    restart_on: list[str] = field(default_factory=list)
    # For each kind of probe that it has, the answers that it can give.
    probes: dict[str, list[str]] = field(default_factory=dict)
    restart_all_on: list[str] = field(default_factory=list)
    hooks: list[str] = field(default_factory=list)
    resize_restarts: bool = False


@dataclass
class Shape:
    policy: str
    containers: list[Container]
    readiness_gate: bool = False
    finalizer: bool = False
    static: bool = False
    placement: str = "bound"

    @staticmethod
    def read(pod: Json) -> "Shape":
        usable = all(
            re.fullmatch(r"[a-z0-9]([-a-z0-9]{0,61}[a-z0-9])?", c["name"])
            for c in pod["containers"]
        )
        containers = [
            Container(
                c["name"],
                c["name"] if usable else f"container-{index}",
                c.get("role", "app"),
                c.get("restartPolicy"),
                c.get("canSucceed", True),
                c.get("restartOn", []),
                {kind: c[kind] for kind in PROBE_KINDS if c.get(kind)},
                c.get("restartAllOn", []),
                [kind for kind in HOOKS if c.get(kind)],
                c.get("resizePolicy", "NotRequired") != "NotRequired",
            )
            for index, c in enumerate(pod["containers"])
        ]
        gate, finalizer, static = (
            pod.get(key, False) for key in ("readinessGate", "finalizer", "static")
        )
        placement = "bound" if static else pod.get("placement", "bound")
        return Shape(pod["restartPolicy"], containers, gate, finalizer, static, placement)

    def container(self, label: str) -> Container:
        return next(c for c in self.containers if c.label == label)

    def label(self, name: str) -> str:
        return next((c.label for c in self.containers if c.name == name), "")
