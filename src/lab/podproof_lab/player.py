"""Makes a schedule's moves on a real kubelet. Each public method is a move."""

import time
from collections.abc import Collection

from . import gates, observed
from .gates import Call, Fate
from .layout import NODE_GRACE_SECONDS
from .lockstep import MOMENT, Lockstep
from .pods import GATE, condition
from .puppet import Puppet
from .schedule import Entry
from .support import LabError, poll
from .trace import Step

ADMITS = "podproof.test/admits"
# The kubelet's own periods, in seconds, with some room.
PERIODIC_PASS, EVICTION_PASSES, BACK_OFF, COLLECTION = 12, 45, 45, 65
# The fields by which a write is recognised as the trace's.
TELLING = (".phase", ".reason", "status.ready", ".state", ".exit")


class Missed(Exception):
    """The kubelet did not take the step as the trace has it."""


class Player:
    def __init__(self, puppet: Puppet) -> None:
        self._puppet, self._recording = puppet, puppet.recording
        self._cluster = puppet.recording.cluster
        self._node = self._cluster.node
        self._calls = Lockstep(self._cluster.gates, self._recording.name, puppet.name)
        self._runtime_changed = self._delivered = 0.0
        self._started: dict[str, float] = {}
        self._step: Step

    def play(self, schedule: list[Entry]) -> dict[int, str]:
        """Returns what went otherwise, by step. Afterwards the kubelet runs, and is free."""
        missed = {}
        with self._cluster.gates.rule(self._calls.rule):
            self._calls.hold(gates.WATCH)
            if not self._puppet.shape.static:
                self._puppet.create()
            for entry in schedule:
                try:
                    self._take(entry)
                except (Missed, LabError, OSError) as cause:
                    missed[entry.step.number] = str(cause)
                    self._recording.note("step-missed", step=entry.step.number, cause=str(cause))
            if not self._node.kubelet_runs:
                self._recording.do("kubelet-start", self._node.start_kubelet)
            self._recording.note("release-all")
        return missed

    def _take(self, entry: Entry) -> None:
        self._step = entry.step
        if entry.holds_writer and not self._calls.holds(gates.GET):
            self._calls.settle()
        self._calls.hold(gates.GET, entry.holds_writer)
        if entry.holds_watch and not self._calls.holds(gates.WATCH):
            poll(self._informer_is_current, 2)
        self._calls.hold(gates.WATCH, entry.holds_watch)
        self._recording.note("step", step=entry.step.number, name=entry.step.action)
        if entry.moves and entry.step.actor == "pod worker":
            self._calls.catch_relist()
        for move in entry.moves:
            getattr(self, move.name)(*move.arguments)
        if entry.step.changes("node.runtime") and not entry.step.action.startswith("worker."):
            self._runtime_changed = time.monotonic()

    @staticmethod
    def _expect(outcome: object, otherwise: str) -> None:
        if not outcome:
            raise Missed(otherwise)

    def pause(self) -> None:
        time.sleep(2 * MOMENT)

    # The informer.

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

    def unlabel_node(self) -> None:
        self._recording.do("label-node", lambda: self._cluster.label_node(ADMITS, None), value=None)
        self.pause()

    def deliver_under_pressure(self) -> None:
        self._expect(self._node.kubelet_runs, "a new kubelet admits pods before it sees pressure")
        self._recording.do("fill-nodefs", self._node.fill_disk)
        self._cluster.wait_for_node("DiskPressure", "True")
        self.deliver()
        self._recording.do("free-nodefs", self._node.free_disk)

    def touch(self) -> None:
        self._expect(
            not self._calls.holds(gates.WATCH) and not self._puppet.shape.static,
            "only the resync timer could start this sync, and the lab cannot set it off",
        )
        self._puppet.touch()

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

    def _reach(self, kind: str, label: str, timeout: float = 8) -> Call:
        """Lets the worker come as far as this call."""
        began = time.monotonic()
        restarts = kind == gates.CREATE and len(self._puppet.instances(label)) > 1
        inits = [c.label for c in self._puppet.shape.containers if c.role != "app"]
        while not (call := self._calls.next([kind], MOMENT, label)):
            # It stops what has ended already, and removes old init containers, on its way.
            stops = self._calls.waiting([gates.STOP, gates.STOP_SANDBOX])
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

    def allow(self, kind: str, label: str) -> None:
        self._calls.release(self._reach(kind, label))

    def refuse(self, kind: str, label: str) -> None:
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
        call = self._calls.next([gates.STOP, gates.STOP_SANDBOX], 2)
        while call:
            self._calls.release(call)
            last = call.kind == gates.STOP_SANDBOX
            call = self._calls.next([gates.STOP, gates.STOP_SANDBOX], MOMENT if last else 2)
        self.pause()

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

    # The status writer.

    def _difference(self) -> str:
        wanted, pod = self._step.after, self._puppet.pod
        if pod is None or wanted.get("api.life") == "gone":
            return "" if wanted.get("api.life") == "gone" else "the pod has left the API"
        shown = observed.status_values(self._puppet.shape, pod, {})
        return "; ".join(
            f"{name.removeprefix('api.status.')} is {value}, not {wanted[name]}"
            for name, value in shown.items()
            if name.endswith(TELLING) and wanted.get(name, value) != value
        )

    def _request(self, kinds: Collection[str]) -> Call:
        call = self._calls.next(kinds, PERIODIC_PASS)
        if call is None:
            raise Missed(
                f"the status writer made no {' or '.join(sorted(k.upper() for k in kinds))} request"
            )
        return call

    def await_snapshot(self) -> None:
        self._request([gates.GET])

    def allow_get(self) -> None:
        self._calls.hold(gates.PATCH)
        self._calls.release(self._request([gates.GET]))

    def _send_until_shown(self) -> None:
        """A real kubelet has more versions to send than the trace."""
        while not poll(lambda: not self._difference(), 2 * MOMENT):
            call = self._calls.next([gates.GET], 0)
            if call is None:
                self._expect(poll(lambda: not self._difference(), 2), self._difference())
                return
            self._calls.release(call)
        self._calls.settle()

    def send(self) -> None:
        if self._difference() or not self._step.changes("api.") or self._calls.waiting([gates.GET]):
            self._calls.release(self._request([gates.GET]))
        self._send_until_shown()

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
        if self._step.changes("api.status"):
            self._puppet.fail_as_pod_gc_does()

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
