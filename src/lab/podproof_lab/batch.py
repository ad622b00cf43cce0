"""Runs cases side by side on the node, each as a pod of one namespace."""

import contextlib
import time
from collections.abc import Callable, Sequence

from . import gates
from .ballast import Ballast
from .cases import FEATURE_ACTIONS, Case, Event
from .cluster import Cluster
from .control_plane import ApiError
from .editor import Editor
from .gates import Call, Fate
from .pods import GATE, condition
from .puppet import Puppet
from .recording import Recording
from .shape import Shape
from .support import Json, LabError, in_parallel, poll

# Pods are created over this time, and left alone for that long after their last event.
STAGGER, AFTERMATH = 4, 8
BROKEN_SECONDS = 4


def pod_name(index: int) -> str:
    return f"pod-{index:02}"


class Batch:
    def __init__(self, cluster: Cluster, name: str, cases: Sequence[Case]) -> None:
        """All cases have the same events of the node."""
        self.recording = Recording(cluster, name)
        self._cluster, self._cases = cluster, cases
        # Until when a pod's calls of a kind are held, and those of which the next is to fail.
        self._held_until: dict[tuple[str, str], float] = {}
        self._failing: set[tuple[str, str, str]] = set()
        self._began = 0.0

    def run(self) -> None:
        with Ballast(self._cluster) as ballast:
            if any(event.kind == "deferred" for case in self._cases for event in case.events):
                ballast.add()
            self._play()

    def _play(self) -> None:
        self._began = time.monotonic()
        spec = {"terminationGracePeriodSeconds": 2}
        puppets = [
            Puppet(self.recording, pod_name(i), Shape.read(case.pod), spec, case.on_term)
            for i, case in enumerate(self._cases)
        ]

        def play(index: int) -> None:
            if index == len(puppets):
                return self._at_times(0, self._cases[0].node_events, self._disturb_node)
            puppet, delay = puppets[index], STAGGER * index / len(puppets)
            time.sleep(delay)
            puppet.create()
            self._at_times(delay, self._cases[index].events, lambda e: self._disturb(puppet, e))

        with self._cluster.gates.rule(self._rule):
            in_parallel(play, range(len(puppets) + 1), len(puppets) + 1)
            time.sleep(AFTERMATH)
        for puppet in puppets:
            if puppet.pod and puppet.pod["metadata"].get("finalizers"):
                with contextlib.suppress(ApiError):
                    puppet.set_finalizer(False)
        self.recording.clean_up(12)
        for puppet in puppets:
            puppet.close()

    def _at_times(
        self, delay: float, events: Sequence[Event], act: Callable[[Event], None]
    ) -> None:
        for event in events:
            time.sleep(max(0, self._began + delay + event.at - time.monotonic()))
            act(event)

    def _rule(self, call: Call) -> Fate | None:
        if call.namespace != self.recording.name:
            return Fate.PASS
        if time.monotonic() < self._held_until.get((call.pod, call.kind), 0):
            return None
        if (key := (call.pod, call.kind, call.container)) in self._failing:
            self._failing.remove(key)
            return Fate.FAIL
        return Fate.PASS

    def _disturb_node(self, event: Event) -> None:
        node, do = self._cluster.node, self.recording.do
        if event.action == "read-pods":
            with contextlib.suppress(TimeoutError):
                do("read-kubelet-pods", node.read_pods)
            return
        if event.action == "partition":
            do("gap-begin", self._cluster.api_proxy.cut, kind="partition")
            time.sleep(5)
            return do("gap-end", self._cluster.api_proxy.heal, kind="partition")
        if event.action == "restart-kubelet":
            do("kubelet-kill", node.kill_kubelet)
        else:
            do("power-off", node.power_off)
            if event.action == "reboot-wiped":
                do("wipe-runtime-metadata", node.wipe_runtime)
            do("power-on", node.power_on)
        do("kubelet-start", node.start_kubelet)
        time.sleep(8)

    def _disturb(self, puppet: Puppet, event: Event) -> None:
        # An event at 0 must not be lost on a pod that the watch has yet to show.
        poll(lambda: puppet.name in self.recording.versions, 5, 0.01)
        # The pod may have gone, or the runtime may be down, by now.
        with contextlib.suppress(LabError):
            if puppet.pod and event.action in FEATURE_ACTIONS:
                self._use_feature(puppet, puppet.pod, event)
            elif puppet.pod and not self._disturb_in_api(puppet, puppet.pod, event):
                self._disturb_on_node(puppet, event)

    def _use_feature(self, puppet: Puppet, pod: Json, event: Event) -> None:
        editor = Editor(puppet)
        label = puppet.shape.label(event.container) or puppet.shape.containers[0].label
        match event.action:
            case "slow-hook":
                puppet.set_hook(label, event.kind, seconds=event.value / 10)
            case "fail-hook":
                puppet.set_hook(label, event.kind, code=event.value)
            case "add-ephemeral":
                editor.add_ephemeral(label)
            case "change-image":
                editor.change_image(label, event.value, event.kind == "missing")
            case "resize":
                # A pod that is too large before it is admitted would be rejected, and the kubelet
                # panics if it starts a container with a size that it has accepted since.
                is_safe = event.kind != "failing" or puppet.running(label)
                if "startTime" in pod["status"] and is_safe:
                    editor.resize(label, 1, event.kind)
            case "take-back-resize":
                editor.take_back_resize(label)
            case "evict-through-api":
                editor.evict()
            case "remove-scheduling-gate":
                editor.remove_scheduling_gate()
            case "bind":
                editor.bind()

    def _disturb_in_api(self, puppet: Puppet, pod: Json, event: Event) -> bool:
        match event.action:
            case "touch":
                puppet.touch()
            case "flip-gate":
                puppet.set_condition(GATE, condition(pod, GATE) != "True")
            case "delete" | "force-delete" | "delete-with-finalizer":
                if event.action == "delete-with-finalizer":
                    puppet.set_finalizer(True)
                self.recording.delete(puppet.name, 0 if event.action == "force-delete" else None)
            case "pass-deadline":
                puppet.pass_deadline()
            case "mark-unready":
                if condition(pod, "Ready") == "True":
                    puppet.set_condition("Ready", False)
            case _:
                return False
        return True

    def _disturb_on_node(self, puppet: Puppet, event: Event) -> None:
        label = puppet.shape.label(event.container) or puppet.shape.containers[0].label
        match event.action:
            case "exit":
                puppet.exit(label, event.value)
            case "answer":
                puppet.answer(label, event.kind, "ok" if event.value else "error")
            case "hold":
                self._held_until[puppet.name, event.kind] = time.monotonic() + event.value / 10
            case "evict":
                self.recording.overfill(puppet.name, puppet.uid)
            case "kill-sandbox":
                puppet.stop_sandbox()
            case "remove-container":
                puppet.call_runtime(gates.REMOVE, puppet.instances(label))
            case "remove-sandbox":
                puppet.call_runtime("RemovePodSandbox", puppet.instances(""))
            case "break-start":
                puppet.set_startable(label, False)
                time.sleep(BROKEN_SECONDS)
                puppet.set_startable(label, True)
            case "fail-create":
                self._failing.add((puppet.name, gates.CREATE, label))
            case "fail-request":
                self._failing.add((puppet.name, gates.PATCH, ""))
