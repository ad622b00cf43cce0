"""Moves that let the pod worker go on, and end and probe its containers."""

import time

from .. import gates
from ..gates import Call, Fate
from ..lockstep import MOMENT
from ..support import poll
from .base import Missed, Moves

# The kubelet's own periods, in seconds, with some room.
HOUSEKEEPING, BACK_OFF, COLLECTION = 2.5, 45, 65
STOPS = (gates.PRE_STOP, gates.STOP, gates.STOP_SANDBOX)


class WorkerMoves(Moves):
    # The pod worker.

    def await_first_sync(self) -> None:
        kinds = gates.WRITER_CALLS | gates.WORKER_CALLS
        poll(lambda: self._calls.called_since(self._delivered, kinds), 5)
        self.pause()

    def relist(self, times: int) -> None:
        """It takes four to be sure: the one that was held is too old, the next wakes the worker,
        the third serves the sync that the second asked for, and the last leaves the cache fresh."""
        for _ in range(times):
            self._calls.relist()
            if self._calls.waiting(gates.WORKER_CALLS):
                return

    def _end_outdated_round(self) -> None:
        """The real worker began a round early, on a runtime that has changed since."""
        call = self._calls.next(gates.WORKER_CALLS, 0)
        if call and call.arrived < self._runtime_changed:
            while call:
                self._calls.release(call)
                call = self._calls.next(gates.WORKER_CALLS, MOMENT)

    def sync(self) -> None:
        self._end_outdated_round()
        if not self._calls.waiting(gates.WORKER_CALLS):
            self.relist(4)

    def sync_once(self) -> None:
        self._end_outdated_round()
        began = time.monotonic()
        for _ in range(2):
            if not self._calls.called_since(began, gates.WRITER_CALLS | gates.WORKER_CALLS):
                self._calls.relist()

    def _reach(self, kind: str, label: str | None, timeout: float = 8) -> Call:
        """Lets the worker come as far as this call."""
        began = time.monotonic()
        restarts = kind == gates.CREATE and len(self._puppet.instances(label or "")) > 1
        inits = [c.label for c in self._puppet.shape.containers if c.role != "app"]
        while not (call := self._calls.next([kind], MOMENT, label)):
            # It stops what has ended already, and removes old init containers, on its way.
            stops = [c for c in self._calls.waiting(STOPS) if self._is_on_the_way(c, kind, label)]
            removals = [c for c in self._calls.waiting([gates.REMOVE]) if c.container in inits]
            for earlier in stops + removals:
                self._calls.release(earlier)
            waited = time.monotonic() - began
            if other := self._calls.waiting([gates.RUN_SANDBOX, gates.CREATE, gates.START]):
                if (other[0].kind, other[0].container) != (kind, label):
                    raise Missed(f"the kubelet called {other[0].kind} in place of {kind}")
            elif waited > (BACK_OFF if restarts else timeout):
                raise Missed(f"the kubelet did not call {kind} within {waited:.0f} s")
            elif waited > 2:
                self._calls.relist()
        return call

    def _is_on_the_way(self, call: Call, kind: str, label: str | None) -> bool:
        """Containers are stopped side by side, so the stop of one that runs has its own step."""
        if (call.kind, call.container) == (kind, label):
            return False
        beside = kind in (gates.PRE_STOP, gates.STOP) and call.container not in ("", label)
        return not (beside and self._puppet.running(call.container))

    def allow(self, kind: str, label: str) -> None:
        self._calls.release(self._reach(kind, label))

    def allow_if_called(self, kind: str, label: str) -> None:
        """A worker that finds the pod's volumes gone fails without the call."""
        if call := self._calls.next([kind], 2 * MOMENT, label):
            self._calls.release(call)

    def refuse(self, kind: str, label: str | None) -> None:
        self._recording.note("fail-call", pod=self._puppet.name, method=kind)
        self._calls.release(self._reach(kind, label), Fate.FAIL)

    def start(self, label: str) -> None:
        self.allow(gates.START, label)
        self._started[label] = time.monotonic()
        self._expect(poll(lambda: self._puppet.running(label), 5), f"{label} did not start")

    def break_start(self, label: str) -> None:
        self._puppet.set_startable(label, False)
        try:
            self.allow(gates.START, label)
        finally:
            self._puppet.set_startable(label, True)

    def stop_pod(self) -> None:
        # Without a sandbox in its runtime cache, the worker has nothing to call.
        call = self._calls.next(STOPS, 2)
        while call:
            self._calls.release(call)
            last = call.kind == gates.STOP_SANDBOX
            call = self._calls.next(STOPS, MOMENT if last else 2)
        self.pause()

    def allow_housekeeping(self) -> None:
        """Its call comes beside the worker's, which goes on waiting."""
        call = self._calls.next([gates.STOP_SANDBOX], 3 * HOUSEKEEPING)
        if call is None:
            raise Missed("housekeeping did not stop the sandbox")
        # It asks again until its own list of the runtime is renewed.
        while call:
            self._calls.release(call)
            call = self._calls.next([gates.STOP_SANDBOX], HOUSEKEEPING)

    def await_collector(self, label: str) -> None:
        """A relist would ask for the removal, but also wake a worker that is to see it done."""
        if not self._calls.waiting(gates.WORKER_CALLS):
            self._calls.next([gates.REMOVE], COLLECTION, label)

    def allow_removal(self, label: str) -> None:
        for _ in range(5):
            if not self._calls.waiting([gates.REMOVE], label):
                self._calls.relist()
        self._expect(self._calls.waiting([gates.REMOVE], label), "the kubelet asked for no removal")
        while call := self._calls.next([gates.REMOVE], MOMENT, label):
            self._calls.release(call)
            if self._step.action != "kubelet.remove":
                return

    def allow_reset(self, label: str) -> None:
        """The worker removes each record of the container."""
        self.allow(gates.REMOVE, label)
        while call := self._calls.next([gates.REMOVE], MOMENT, label):
            self._calls.release(call)

    # Containers and probes.

    def exit(self, label: str, code: int) -> None:
        self._expect(self._puppet.running(label), f"{label} does not run")
        self._puppet.exit(label, code)
        self._expect(poll(lambda: not self._puppet.running(label), 10), f"{label} did not exit")
        time.sleep(MOMENT)  # containerd's record follows its event

    def exit_on_term(self, label: str, code: int) -> None:
        self._puppet.set_term_code(label, code)
        self.allow(gates.STOP, label)

    def answer(self, label: str, kind: str, answer: str) -> None:
        self._puppet.answer(label, kind, answer)
        while call := self._calls.next([kind], 8, label):
            self._calls.release(call)
            if call.arrived > self._started.get(label, 0):
                return self.pause()
        raise Missed(f"no {kind} probe of {label} came")
