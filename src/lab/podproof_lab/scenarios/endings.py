"""Pods that the kubelet or the pod garbage collector ends."""

import contextlib
import functools
import time
from collections.abc import Callable, Iterator

from .. import gates
from ..layout import NODE
from ..pods import IDLE, container
from ..recording import SCRATCH
from ..support import Json, poll
from .registry import Scene, scenario
from .vocabulary import (
    IGNORE_TERM,
    exits,
    exits_on,
    finished,
    ready,
    recover,
)

Kinds = dict[str, tuple[str, str]]
ON_TERM = {
    "exits-0": IDLE,
    "exits-1": "trap 'exit 1' TERM; sleep 9999 & wait",
    "ignores-term": IGNORE_TERM,
}
ASSORTED = {
    f"{policy.lower()}-{reaction}": (policy, script)
    for policy in ("Never", "OnFailure", "Always")
    for reaction, script in ON_TERM.items()
}


def alike(count: int) -> Kinds:
    return {f"pod-{index:02}": ("Never", IDLE) for index in range(count)}


def needs_cpu(amount: str, script: str = IDLE) -> Json:
    return container(script, resources={"requests": {"cpu": amount}})


def create_victims(r: Scene, kinds: Kinds) -> list[str]:
    """Running pods with a little CPU and a small emptyDir, to be preempted or evicted."""
    for name, (policy, script) in kinds.items():
        main = needs_cpu("10m", script)
        main["volumeMounts"].append({"name": "scratch", "mountPath": "/scratch"})
        r.add(name, policy, main, terminationGracePeriodSeconds=3, volumes=[SCRATCH])
    r.wait_all(kinds, ready)
    time.sleep(1.5)
    return list(kinds)


def overfill(r: Scene, names: list[str]) -> None:
    for name in names:
        r.overfill(name, r.pods[name]["metadata"]["uid"])


def preempt(r: Scene, _names: list[str]) -> None:
    r.preempt()


@contextlib.contextmanager
def requests_held(r: Scene) -> Iterator[None]:
    """A slow API server: the kubelet's requests wait, while its open watches keep delivering."""
    with r.cluster.gates.rule(gates.holding(lambda call: call.kind in gates.API_CALLS)):
        r.note("hold-begin")
        yield
        r.note("hold-end")


@scenario("evict-emptydir", overfill, ASSORTED)
@scenario("evict-many", overfill, alike(40), alone=True)
@scenario("preempt", preempt, ASSORTED, alone=True, since=17)
@scenario("preempt-many", preempt, alike(40), alone=True, since=17)
def ended_by_kubelet(r: Scene, provoke: Callable[[Scene, list[str]], None], kinds: Kinds) -> None:
    names = create_victims(r, kinds)
    provoke(r, names)
    r.wait_all(names, finished)
    time.sleep(12)  # longer than the kubelet's period for correcting the API server's copy


@scenario("evict-many-busy", alone=True)
def evict_many_busy(r: Scene) -> None:
    """Nothing is held, but a stream of rejected pods keeps the kubelet's status writer busy."""
    names = create_victims(r, alike(30))
    overfill(r, names)
    poll(lambda: any(finished(r.pods[name]) for name in names), 40)
    for index in range(150):
        r.add(
            f"rejected-{index:03}",
            "Never",
            container(IDLE),
            nodeSelector={"podproof.test/absent": "yes"},
        )
    r.wait_all(names, finished)
    time.sleep(12)


@scenario("preempt-slow-api", [3] * 5 + [1, 0.5, 0.25, 0.1, 0] * 3, alone=True, since=17)
def preempt_slow_api(r: Scene, holds: list[float]) -> None:
    """One victim at a time, which exits 0 while the first report of its end is under way."""
    for index, seconds in enumerate(holds):
        name = f"trial-{index:02}"
        create_victims(r, {name: ("Never", IDLE)})
        r.note("trial", pod=name, holdSeconds=seconds)
        with requests_held(r) if seconds else contextlib.nullcontext():
            preempt(r, [name])
            time.sleep(seconds)
        r.wait(name, finished)
        r.wait("critical", ready)
        r.delete("critical")
        r.wait_gone(["critical"])
    time.sleep(12)


@scenario("evict-slow-api", alone=True)
def evict_slow_api(r: Scene, trials: int = 4) -> None:
    """The same for eviction. The kubelet looks only every 10 s, so the hold lasts until it has."""

    def has_exited(name: str) -> bool:
        return not r.cluster.truth.running(r.name, name, "main")

    for name in create_victims(r, alike(trials)):
        overfill(r, [name])
        with requests_held(r):
            poll(functools.partial(has_exited, name), 20, 0.25)
            time.sleep(2)
        r.wait(name, finished)
        time.sleep(3)
    time.sleep(9)


@scenario("evict-disk-pressure", alone=True)
def evict_disk_pressure(r: Scene) -> None:
    """The node's hard threshold is crossed: every pod is evicted, and a new one is refused."""
    names = create_victims(r, ASSORTED)
    try:
        r.do("fill-nodefs", r.cluster.node.fill_disk)
        r.wait_all(names, finished)
        r.add("latecomer", "Never", container(IDLE))
        r.wait("latecomer", finished, 10)
    finally:
        r.do("free-nodefs", r.cluster.node.free_disk)
    time.sleep(12)
    r.cluster.wait_for_node("DiskPressure", "False")


@scenario("admission-rejected")
def admission_rejected(r: Scene) -> None:
    elsewhere = {"nodeSelector": {"podproof.test/absent": "yes"}}
    r.add("selector-never", "Never", container(IDLE), **elsewhere)
    r.add("selector-always", "Always", container(IDLE), **elsewhere)
    r.add("selector-init", "Always", container(IDLE), init=[exits(0, 0, "init")], **elsewhere)
    r.add("too-big", "Always", needs_cpu("10000"))
    r.wait_all(["selector-never", "selector-always", "selector-init", "too-big"], finished)
    time.sleep(12)


@scenario("admission-after-restart", alone=True)
def admission_after_restart(r: Scene) -> None:
    """While the kubelet is down its node changes label, so it rejects pods that it had admitted."""

    def relabel(value: str | None) -> None:
        r.note("label-node", value=value)
        r.cluster.label_node("podproof.test/pool", value)
        time.sleep(1)

    old, new = (
        {"nodeSelector": {"podproof.test/pool": value}, "terminationGracePeriodSeconds": 3}
        for value in ("old", "new")
    )
    relabel("old")
    for name, (policy, script) in ASSORTED.items():
        r.add(name, policy, container(script), **old)
    r.add("exits-0-unseen", "Never", exits_on("go", 0), **old)
    r.add("succeeded", "Never", exits(0, 0), **old)
    r.add("rejected-before", "Always", container(IDLE), **new)
    r.wait_all([*ASSORTED, "exits-0-unseen"], ready)
    r.wait_all(["succeeded", "rejected-before"], finished)
    r.do("kubelet-kill", r.cluster.node.kill_kubelet)
    r.flag("go")
    relabel("new")
    r.add("too-big-unseen", "Always", needs_cpu("10000"))
    r.do("kubelet-start", r.cluster.node.start_kubelet)
    r.wait_all([*ASSORTED, "exits-0-unseen", "too-big-unseen"], finished, 40)
    recover(r, [])
    relabel(None)


@scenario("node-deleted", alone=True)
def node_deleted(r: Scene) -> None:
    """The real pod garbage collector removes a lost node's pods. Then the node comes back."""

    def deleted(pod: Json) -> bool:
        return "deletionTimestamp" in pod["metadata"]

    hold, held = (
        {"finalizers": ["podproof.test/hold"]},
        ["held-running", "held-exits-0-unseen", "held-succeeded"],
    )
    r.add("plain", "Always", container(IDLE))
    r.add("held-running", "Always", container(IDLE), **hold)
    r.add("held-exits-0-unseen", "Never", exits_on("go", 0), **hold)
    r.add("held-succeeded", "Never", exits(0, 0), **hold)
    r.wait_all(["plain", "held-running", "held-exits-0-unseen"], ready)
    r.wait("held-succeeded", finished)
    r.do("kubelet-kill", r.cluster.node.kill_kubelet)
    r.flag("go")
    r.do("delete-node", lambda: r.cluster.api("DELETE", f"/api/v1/nodes/{NODE}"))
    r.do("pod-gc-start", lambda: r.cluster.control_plane.start_controller("podgc"))
    r.wait_all(held, deleted, 120)
    r.wait_gone(["plain"])
    r.do("pod-gc-stop", r.cluster.control_plane.stop_controller)
    r.do("kubelet-start", r.cluster.node.start_kubelet)
    recover(r, [])
    for name in held:
        r.patch(name, {"metadata": {"finalizers": None}})
    r.wait_gone(held)


@scenario("active-deadline")
def active_deadline(r: Scene) -> None:
    r.add("pod", "Always", container(IDLE), activeDeadlineSeconds=15)
    r.wait("pod", finished, 120)
    time.sleep(8)
