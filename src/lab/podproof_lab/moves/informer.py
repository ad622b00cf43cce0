"""Moves that tell the kubelet of the pod."""

import time

from .. import gates
from ..lockstep import MOMENT
from ..support import poll
from .base import Moves

ADMITS = "podproof.test/admits"
# In seconds, with some room.
RETRY = 20


class InformerMoves(Moves):
    def _informer_is_current(self) -> bool:
        name = self._puppet.name
        delivered = self._cluster.api_proxy.delivered.get((self._recording.name, name))
        return delivered == self._recording.versions.get(name)

    def deliver(self) -> None:
        self._delivered = time.monotonic()
        self._calls.hold(gates.WATCH, False)
        if self._puppet.shape.static and self._step.action == "informer.add":
            self._puppet.create()
        if self._node.kubelet_runs:
            time.sleep(MOMENT / 6)
            self._expect(poll(self._informer_is_current, 5, 0.01), "the watch did not deliver")
            time.sleep(MOMENT / 2)
            return
        self._calls.hold(gates.RELIST, False)
        self._recording.do("kubelet-start", self._node.start_kubelet)
        kinds = gates.WRITER_CALLS | gates.WORKER_CALLS
        heard = poll(lambda: self._calls.called_since(self._delivered, kinds), 30)
        self._calls.hold(gates.RELIST)
        self._expect(heard, "the new kubelet made no call about the pod")

    def await_housekeeping(self) -> None:
        """A pass drops the waiting update of a pod that has ended, so the next must be far off."""
        began = time.monotonic()
        poll(lambda: self._calls.housekept > began, 5, 0.01)

    def unlabel_node(self) -> None:
        self._recording.do("label-node", lambda: self._cluster.label_node(ADMITS, None), value=None)
        self.pause()

    def deliver_under_pressure(self) -> None:
        self._expect(self._node.kubelet_runs, "a new kubelet admits pods before it sees pressure")
        self._recording.do("fill-nodefs", self._node.fill_disk)
        self._cluster.wait_for_node("DiskPressure", "True")
        self.deliver()
        self._recording.do("free-nodefs", self._node.free_disk)

    def _can_touch(self) -> bool:
        return not self._calls.holds(gates.WATCH) and not self._puppet.shape.static

    def dispatch(self) -> None:
        """Without the watch, the retry of a failed round does it, and the writer then calls."""
        if self._can_touch():
            self._puppet.touch()
        else:
            self._expect(self._calls.next([gates.GET], RETRY), "the pod was not dispatched")

    def touch(self) -> None:
        self._expect(
            self._can_touch(),
            "only the resync timer could start this sync, and the lab cannot set it off",
        )
        self._puppet.touch()
