"""What really ran, by containerd's own events."""

import json
import re
from collections.abc import Iterable
from dataclasses import dataclass

from .support import Json, now

EVENT = re.compile(r"(\S+) ([\d:]+)\.?(\d*) .* /tasks/(start|exit) ({.*})")


@dataclass(frozen=True)
class Instance:
    """One run of a container, or with no container's name a sandbox."""

    namespace: str
    pod: str
    uid: str
    container: str
    attempt: int
    sandbox: str = ""
    id: str = ""


class Truth:
    def __init__(self) -> None:
        self.instances: dict[str, Instance] = {}
        self._running: set[str] = set()
        self._ended: set[str] = set()
        self._events: list[tuple[str, str, Instance | str, Json]] = []

    def add(self, instance: Instance, **details: object) -> None:
        self.instances[instance.id] = instance
        self.note("create", instance, **details)

    def note(self, what: str, instance: Instance, **details: object) -> None:
        self._events.append((now(), what, instance, details))

    def follow(self, lines: Iterable[bytes]) -> None:
        """Reads the output of `ctr events`."""
        for line in lines:
            if not (found := EVENT.match(line.decode())):
                continue
            event = json.loads(found[5])
            identifier = event["container_id"]
            if event.get("id", identifier) != identifier:
                continue  # an exec
            time = f"{found[1]}T{found[2]}.{found[3]:0<6.6}Z"
            details = {"exitCode": event.get("exit_status", 0)} if found[4] == "exit" else {}
            self._events.append((time, found[4], identifier, details))
            # The exit of a short run can be reported before its start.
            (self._running if found[4] == "start" else self._ended).add(identifier)

    def power_lost(self) -> None:
        self._ended |= self._running

    def runs(self, instance: Instance) -> bool:
        return instance.id in self._running and instance.id not in self._ended

    def of(self, namespace: str, pod: str, container: str | None = None) -> list[Instance]:
        """Oldest first. The container "" is the sandbox, and None is any."""
        return [
            each
            for each in list(self.instances.values())
            if (each.namespace, each.pod) == (namespace, pod)
            and container in (None, each.container)
        ]

    def running(self, namespace: str, pod: str, container: str) -> Instance | None:
        return next((i for i in reversed(self.of(namespace, pod, container)) if self.runs(i)), None)

    def actions(self, namespace: str) -> list[Json]:
        """As a recording has them."""
        actions = []
        for time, what, subject, details in list(self._events):
            # A sandbox starts before its id is known.
            owner = self.instances.get(subject) if isinstance(subject, str) else subject
            if owner is None or owner.namespace != namespace:
                continue
            kind = ("container-" if owner.container else "sandbox-") + what
            action: Json = {"time": time, "source": "runtime", "action": kind}
            action |= {"pod": owner.pod, "uid": owner.uid, "attempt": owner.attempt}
            action |= {"container": owner.container} if owner.container else {}
            actions.append(action | {"id": owner.id} | details)
        return actions
