"""Pods that are marked unready, and whether they recover."""

import contextlib
import json
import signal
import threading
import time
from collections.abc import Callable, Iterator

from ..control_plane import NETWORK_ERRORS
from ..layout import NODE, NODE_GRACE_SECONDS, STATIC_PODS
from ..pods import IDLE, container
from ..support import background, in_parallel
from .registry import Scene, scenario
from .vocabulary import (
    SERVE,
    not_ready,
    probe,
    ready,
)


@contextlib.contextmanager
def healthy_pods(r: Scene, polled: bool) -> Iterator[list[str]]:
    """Ordinary and static pods that stay healthy whatever the API server is told.

    If polled, the kubelet's /pods endpoint is read every second, as monitoring software does.
    On 1.15 and 1.16 that read overwrites the kubelet's copy of the API server's status.
    """
    done = threading.Event()

    def monitor() -> None:
        while not done.wait(1):
            with contextlib.suppress(*NETWORK_ERRORS):
                r.cluster.node.read_pods()

    if polled:
        r.do("poll-kubelet-pods", lambda: background(monitor), everySeconds=1)
    r.flag("ready")
    names: list[str] = []
    try:
        for name, main in {
            "plain": container(IDLE),
            "probed": container(SERVE, readinessProbe=probe("ready", 3)),
        }.items():
            r.add(name, "Always", main)
            (STATIC_PODS / f"{name}.json").write_text(
                json.dumps(r.manifest(f"static-{name}", "Always", main))
            )
            names += [name, f"static-{name}-{NODE}"]
        r.wait_all(names, ready)
        time.sleep(3)
        yield names
    finally:
        done.set()
        r.note("remove-static-pods")
        for path in STATIC_PODS.iterdir():
            path.unlink()


def measure_recovery(r: Scene, names: list[str], timeout: float = 75) -> None:
    """Note how long each pod takes to be Ready again. If any is stuck, restart the kubelet."""
    began = time.time()

    def one(name: str) -> bool:
        recovered = r.wait(name, ready, timeout)
        r.note("recovery", pod=name, recovered=recovered, seconds=round(time.time() - began, 1))
        return recovered

    if not all(in_parallel(one, names)):
        r.do("kubelet-kill", r.cluster.node.kill_kubelet)
        r.do("kubelet-start", r.cluster.node.start_kubelet)
        r.wait_all(names, ready, timeout)
        time.sleep(5)


@scenario("heartbeat-gap-polled", True, alone=True)
@scenario("heartbeat-gap", False, alone=True)
def heartbeat_gap(r: Scene, polled: bool) -> None:
    """The real node lifecycle controller marks the pods not Ready; does the kubelet undo it?"""
    cluster = r.cluster
    gaps: list[tuple[str, Callable[[], None], Callable[[], None]]] = [
        (
            "kubelet-frozen",
            lambda: cluster.node.signal_kubelet(signal.SIGSTOP),
            lambda: cluster.node.signal_kubelet(signal.SIGCONT),
        ),
        ("partition", cluster.api_proxy.cut, cluster.api_proxy.heal),
    ]
    if not polled:
        gaps.append(("kubelet-down", cluster.node.kill_kubelet, cluster.node.start_kubelet))
    cluster.control_plane.start_controller("nodelifecycle")
    try:
        with healthy_pods(r, polled) as names:
            for kind, begin, end in gaps:
                r.do("gap-begin", begin, kind=kind)
                r.wait_all(names, not_ready, 3 * NODE_GRACE_SECONDS)
                r.do("gap-end", end, kind=kind, nodeReady=cluster.node_condition("Ready"))
                cluster.wait_for_node("Ready", "True")
                r.note("node-ready")
                measure_recovery(r, names)
    finally:
        cluster.control_plane.stop_controller()


@scenario("ready-overwritten-polled", alone=True)
def ready_overwritten(r: Scene) -> None:
    """The controller's write, imitated while the kubelet stays connected."""
    with healthy_pods(r, polled=True) as names:
        for name in names:
            r.patch(
                name, {"status": {"conditions": [{"type": "Ready", "status": "False"}]}}, "/status"
            )
        r.wait_all(names, not_ready, 2)
        measure_recovery(r, names)
