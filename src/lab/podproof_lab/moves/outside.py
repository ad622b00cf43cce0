"""Moves of clients and controllers, and faults of the node."""

import time

from .. import gates
from ..gates import Fate
from ..layout import NODE_GRACE_SECONDS
from ..lockstep import MOMENT
from ..pods import GATE, condition
from ..support import poll
from .base import Moves

# In seconds, with some room.
EVICTION_PASSES = 45


class OutsideMoves(Moves):
    # Clients and controllers.

    def delete(self) -> None:
        self._recording.delete(self._puppet.name)

    def force_delete(self) -> None:
        self._recording.delete(self._puppet.name, 0)

    def recreate(self) -> None:
        self._puppet.replace()

    def add_finalizer(self) -> None:
        self._puppet.set_finalizer(True)

    def remove_finalizer(self) -> None:
        self._puppet.set_finalizer(False)

    def flip_gate(self) -> None:
        self._puppet.set_condition(GATE, self._step.after["api.status.gate"] == "true")

    def read_pods(self) -> None:
        self._recording.do("read-kubelet-pods", self._node.read_pods)

    def remove_manifest(self) -> None:
        self._puppet.remove_manifest()

    def act_as_pod_gc(self) -> None:
        """The real controller cannot be stopped between its two requests."""
        self._recording.note("pod-gc", pod=self._puppet.name)
        pod = self._puppet.pod
        ended = not pod or pod["status"]["phase"] in ("Succeeded", "Failed")
        if self._cluster.control_plane.version.minor >= 26 and not ended:
            self._editor.fail_as_pod_gc_does("DeletionByPodGC")

    def silence_heartbeat(self) -> None:
        """The real node lifecycle controller marks the pod."""
        self._cluster.control_plane.start_controller("nodelifecycle")
        self._recording.note("gap-begin", kind="heartbeats-held")
        self._calls.hold(gates.HEARTBEAT)
        marked = poll(
            lambda: (pod := self._puppet.pod) and condition(pod, "Ready") == "False",
            5 * NODE_GRACE_SECONDS,
        )
        self._cluster.control_plane.stop_controller()
        self._calls.hold(gates.HEARTBEAT, False)
        self._recording.note("gap-end", kind="heartbeats-held")
        self._expect(marked, "the node controller did not mark the pod")

    # The node.

    def _await_kill(self, reason: str) -> None:
        told = poll(lambda: self._puppet.was_told(reason), EVICTION_PASSES)
        self._expect(told, f"the kubelet posted no {reason} event for the pod")
        time.sleep(MOMENT)

    def overfill(self) -> None:
        self._expect(self._recording.overfill(self._puppet.name, self._puppet.uid), "no volume")
        self._await_kill("Evicted")

    def fill_disk(self) -> None:
        self._recording.do("fill-nodefs", self._node.fill_disk)
        try:
            self._await_kill("Evicted")
        finally:
            self._recording.do("free-nodefs", self._node.free_disk)

    def preempt(self) -> None:
        self._recording.preempt()
        self._await_kill("Preempting")

    def await_deadline(self) -> None:
        """The kubelet counts from its first status."""
        seconds = self._puppet.manifest["spec"]["activeDeadlineSeconds"]
        left = next(iter(self._calls.calls)).arrived + seconds - time.monotonic()
        time.sleep(max(0, left + 2))
        self._expect(left > 0, "the deadline passed before this step")

    def age_containers(self) -> None:
        """From 1.35 a new kubelet trusts containers that are 10 s older than itself."""
        if self._cluster.version.minor >= 35:
            time.sleep(11)

    def kill_kubelet(self) -> None:
        self._recording.do("kubelet-kill", self._node.kill_kubelet)
        self._forget_calls()

    def reboot(self) -> None:
        self._recording.do("power-off", self._node.power_off)
        self._forget_calls()
        self._recording.do("power-on", self._node.power_on)

    def _forget_calls(self) -> None:
        for call in self._calls.waiting({call.kind for call in list(self._calls.calls)}):
            self._calls.release(call, Fate.ABANDONED)
        self._calls.hold(gates.PATCH, False)

    def kill_sandbox(self) -> None:
        self._expect(self._puppet.stop_sandbox(), "no sandbox runs")
        time.sleep(MOMENT)

    def remove_sandboxes(self) -> None:
        removed = self._puppet.call_runtime("RemovePodSandbox", self._puppet.instances(""))
        self._expect(removed, "containerd did not remove the sandbox")

    def remove_containers(self, label: str) -> None:
        removed = self._puppet.call_runtime(gates.REMOVE, self._puppet.instances(label))
        self._expect(removed, "containerd did not remove the container")
