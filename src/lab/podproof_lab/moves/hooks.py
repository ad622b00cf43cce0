"""Moves that let a container's hooks run, and the grace period end."""

from .. import gates
from ..lockstep import MOMENT
from ..support import poll
from .worker import WorkerMoves

FOR_EVER = 10**6


class HookMoves(WorkerMoves):
    def pass_hook(self, kind: str, label: str) -> None:
        self._puppet.set_hook(label, kind, seconds=0, code=0)
        self.allow(kind, label)

    def fail_hook(self, kind: str, label: str) -> None:
        self._puppet.set_hook(label, kind, seconds=0, code=1)
        self.allow(kind, label)

    def hang_hook(self, kind: str, label: str) -> None:
        """The hook runs in the container, and ends only with it."""
        self._puppet.set_hook(label, kind, seconds=FOR_EVER, code=0)
        self._calls.release(self._reach(kind, label), patience=2 * MOMENT)

    def give_up_start(self, label: str) -> None:
        """The worker stops a container whose hook has failed, even one that has ended."""
        while call := self._calls.next([gates.PRE_STOP, gates.STOP], 2 * MOMENT, label):
            self._calls.release(call)

    def outlast_grace(self) -> None:
        """The preStop hooks that are due hang, until the worker stops waiting for them."""
        while call := self._calls.next([gates.PRE_STOP], 2 * MOMENT):
            self.hang_hook(gates.PRE_STOP, call.container)
        step = self._step
        stops_all = step.after.get("kubelet.worker.round") == "stopping"
        due = [
            each.label
            for each in self._puppet.shape.containers
            if stops_all or step.after.get(f"kubelet.containers[{each.name}].preStop") == "cut"
        ]

        def are_told() -> bool:
            running = filter(self._puppet.running, due)
            return all(self._calls.waiting([gates.STOP], label) for label in running)

        grace = self._puppet.manifest["spec"]["terminationGracePeriodSeconds"]
        self._expect(poll(are_told, grace + 5), "the worker did not stop waiting")
