"""Holds one pod's calls, and lets them go one by one."""

import time
from collections.abc import Collection

from . import gates
from .gates import Call, Fate, Gates
from .support import poll

ALWAYS_HELD = gates.WORKER_CALLS | gates.PROBES | {gates.REMOVE, gates.DELETE, gates.RELIST}
# Long enough for the kubelet to make the next call of a series.
MOMENT = 0.3


class Lockstep:
    def __init__(self, board: Gates, namespace: str, pod: str) -> None:
        self._gates, self._pod = board, (namespace, pod)
        self._closed = set(ALWAYS_HELD)
        self._relist: Call | None = None
        # When housekeeping last looked at the runtime.
        self.housekept = 0.0
        # Every call about the pod, in the order of arrival.
        self.calls: dict[Call, None] = {}

    def rule(self, call: Call) -> Fate | None:
        if call.kind == gates.LIST_SANDBOXES:
            self.housekept = call.arrived
        if call.kind == gates.RELIST:
            # The garbage collector makes the same call, and evictions wait for it.
            if self._relist is None or self._relist.fate is not None:
                self._relist = call
            ours = call is self._relist
        else:
            ours = (call.namespace, call.pod) == self._pod
            if ours:
                self.calls[call] = None
        return (
            None
            if call.kind in self._closed and (ours or call.kind == gates.HEARTBEAT)
            else Fate.PASS
        )

    def hold(self, kind: str, closed: bool = True) -> None:
        (self._closed.add if closed else self._closed.discard)(kind)
        self._gates.reconsider()

    def holds(self, kind: str) -> bool:
        return kind in self._closed

    def waiting(self, kinds: Collection[str], container: str | None = None) -> list[Call]:
        return [
            call
            for call in list(self.calls)
            if call.fate is None
            and call.kind in self._closed
            and call.kind in kinds
            and container in (None, call.container)
        ]

    def next(
        self, kinds: Collection[str], timeout: float, container: str | None = None
    ) -> Call | None:
        calls = poll(lambda: self.waiting(kinds, container), timeout, 0.01)
        return calls[0] if calls else None

    def release(self, call: Call, fate: Fate = Fate.PASS, patience: float = 30) -> None:
        self._gates.release(call, fate, patience)

    def called_since(self, moment: float, kinds: Collection[str]) -> bool:
        return any(call.arrived > moment and call.kind in kinds for call in list(self.calls))

    def catch_relist(self) -> Call | None:
        """A relist that is held before a round ends begins no other, unless it finds a change."""
        return poll(
            lambda: self._relist if self._relist and not self._relist.fate else None, 3, 0.01
        )

    def relist(self) -> None:
        """Lets the kubelet look at the runtime once. It asks again a second after each look."""
        if call := self.catch_relist():
            self.release(call)
            time.sleep(MOMENT)

    def settle(self) -> None:
        """Waits until the writer has sent what it is free to."""

        def quiet() -> bool:
            calls = [c for c in list(self.calls) if c.kind in gates.WRITER_CALLS]
            under_way = any(c.fate and not c.done.is_set() for c in calls)
            return not under_way and not self.called_since(
                time.monotonic() - MOMENT, gates.WRITER_CALLS
            )

        poll(quiet, 5, 0.02)
