"""Moves that let the status writer's requests through."""

from collections.abc import Collection

from .. import bridge, gates, observed
from ..gates import Call, Fate
from ..lockstep import MOMENT
from ..support import poll
from .base import Missed, Moves

# In seconds, with some room.
PERIODIC_PASS = 12
# A writer whose DELETE has no effect never comes to rest.
MOST_REQUESTS = 20
# The fields by which a write is recognised as the trace's.
TELLING: tuple[str, ...] = (".phase", ".reason", "status.ready", ".state", ".exit")
TELLING += (".allRestarting", ".resize.pending", ".resize.progress")


class WriterMoves(Moves):
    def _difference(self) -> str:
        wanted, pod = self._step.after, self._puppet.pod
        if pod is None or wanted.get("api.life") == "gone":
            return "" if wanted.get("api.life") == "gone" else "the pod has left the API"
        shown = observed.status_values(self._puppet.shape, bridge.view(pod))
        return "; ".join(
            f"{name.removeprefix('api.status.')} is {value}, not {wanted[name]}"
            for name, value in shown.items()
            if name.endswith(TELLING) and wanted.get(name, value) != value
        )

    def _next(self, kinds: Collection[str], timeout: float) -> Call | None:
        """A status that the trace skips can end in a DELETE, behind which the later ones wait.
        That passes if a finalizer keeps the pod."""
        pod = self._puppet.pod
        kept = [gates.DELETE] if pod and pod["metadata"].get("finalizers") else []
        while (call := self._calls.next([*kinds, *kept], timeout)) and call.kind not in kinds:
            self._calls.release(call)
            kept, timeout = [], max(timeout, MOMENT)
        return call

    def _request(self, kinds: Collection[str]) -> Call:
        call = self._next(kinds, PERIODIC_PASS)
        if call is None:
            verbs = " or ".join(sorted(kinds)).upper()
            raise Missed(f"the status writer made no {verbs} request")
        return call

    def await_snapshot(self) -> None:
        self._request([gates.GET])

    def allow_get(self) -> None:
        self._calls.hold(gates.PATCH)
        self._calls.release(self._request([gates.GET]))

    def _send_until_shown(self) -> None:
        """A real kubelet has more versions to send than the trace."""
        while not poll(lambda: not self._difference(), 2 * MOMENT):
            call = self._next([gates.GET], 0)
            if call is None:
                self._expect(poll(lambda: not self._difference(), 2), self._difference())
                return
            self._calls.release(call)
        self._calls.settle()

    def send(self) -> None:
        if self._difference() or not self._step.changes("api.") or self._calls.waiting([gates.GET]):
            self._calls.release(self._request([gates.GET]))
        self._send_until_shown()

    def flush_writer(self) -> None:
        """Sends the versions that the trace skips, so that the cache is empty here too."""
        for _ in range(MOST_REQUESTS):
            if not (call := self._calls.next([gates.GET, gates.DELETE], MOMENT)):
                return
            self._calls.release(call)

    def allow_patch(self) -> None:
        call = self._calls.next([gates.PATCH], 2)
        self._calls.hold(gates.PATCH, False)
        if call:
            call.done.wait(10)
        self._send_until_shown()

    def allow_delete(self) -> None:
        while (call := self._request([gates.GET, gates.DELETE])).kind != gates.DELETE:
            self._calls.release(call)
        self._calls.release(call)

    def _spoil_request(self, fate: Fate) -> None:
        call = self._request(gates.WRITER_CALLS)
        self._recording.note("fail-call", pod=call.pod, method=call.kind, fate=fate.name.lower())
        self._calls.release(call, fate)
        self._calls.hold(gates.PATCH, False)

    def fail_request(self) -> None:
        self._spoil_request(Fate.FAIL)

    def lose_reply(self) -> None:
        self._spoil_request(Fate.LOSE_REPLY)
