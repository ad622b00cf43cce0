"""Lost records, restarts, reboots and outages."""

import functools
import time
from typing import Any

from ..pods import IDLE, container
from ..recording import PodTest
from ..support import Json, in_parallel, now
from .registry import Scene, scenario
from .vocabulary import (
    SERVE,
    exits,
    exits_on,
    finished,
    probe,
    ready,
    recover,
    restarted,
    something_runs,
)


@scenario("runtime-remove-container", "RemoveContainer")
@scenario("runtime-stop-sandbox", "StopPodSandbox")
@scenario("runtime-remove-sandbox", "RemovePodSandbox")
def behind_the_kubelets_back(r: Scene, method: str) -> None:
    """What crictl rm -f, crictl stopp and crictl rmp -f do."""

    def one(name: str, policy: str, main: Json, state: PodTest, **spec: Any) -> None:
        r.add(name, policy, main, **spec)
        r.wait(name, state)
        time.sleep(2)
        label = "main" if method == "RemoveContainer" else ""
        identifier = r.cluster.truth.of(r.name, name, label)[-1].id
        sent = now()
        r.note(
            "cri-call",
            time=sent,
            pod=name,
            method=method,
            id=identifier,
            ok=r.cluster.node.runtime.call(method, identifier),
        )
        time.sleep(20)

    jobs = [
        functools.partial(one, "always", "Always", container(IDLE), ready),
        functools.partial(one, "never", "Never", container(IDLE), ready),
        functools.partial(
            one, "with-init", "Always", container(IDLE), ready, init=[exits(0, 3, "init")]
        ),
        functools.partial(one, "succeeded", "Never", exits(0, 1), finished),
    ]
    in_parallel(lambda job: job(), jobs)


def populate(r: Scene, with_init: bool) -> list[str]:
    """Pods in assorted states, to be disturbed. Returns those that should be Ready afterwards."""
    init: Json = {"init": [exits(0, 3, "init")]} if with_init else {}
    r.flag("ready")
    r.add("always", "Always", container(IDLE), **init)
    r.add("probed", "Always", container(SERVE, readinessProbe=probe("ready", 3)), **init)
    r.add("onfailure", "OnFailure", container(IDLE), **init)
    r.add("never", "Never", container(IDLE), **init)
    r.add("succeeded", "Never", exits(0, 0), **init)
    r.add("failed", "Never", exits(1, 0), **init)
    r.add(
        "restarted",
        "Always",
        container(f"[ -e /ctl/ran ] || {{ touch /ctl/ran; exit 1; }}; {IDLE}"),
        **init,
    )
    r.add("half-done", "Never", exits(0, 0, "done"), container(IDLE), **init)
    survivors = ["always", "probed", "onfailure", "restarted"]
    if with_init and r.cluster.version.minor >= 29:
        r.add(
            "sidecar",
            "Always",
            container(IDLE),
            init=[container(IDLE, "sidecar", restartPolicy="Always")],
        )
        survivors.append("sidecar")
    r.wait("restarted", restarted(1))
    r.wait_all(survivors + ["never"], ready)
    r.wait_all(["succeeded", "failed"], finished)
    time.sleep(3)
    return survivors


@scenario("kubelet-restart", alone=True)
def kubelet_restart(r: Scene) -> None:
    r.add("exits-unseen", "Never", exits_on("go", 7))
    r.add("deleted-unseen", "Always", container(IDLE))
    r.add("started", "Always", container(SERVE, startupProbe=probe("ready", 30)))
    survivors = populate(r, with_init=True)
    r.do("kubelet-kill", r.cluster.node.kill_kubelet)
    r.flag("go")
    r.delete("deleted-unseen")
    time.sleep(2)
    r.do("kubelet-start", r.cluster.node.start_kubelet)
    recover(r, survivors)


@scenario("reboot", False, False, alone=True)
@scenario("reboot-init", True, False, alone=True)
@scenario("reboot-wiped", False, True, alone=True)
@scenario("reboot-wiped-init", True, True, alone=True)
def reboot(r: Scene, with_init: bool, wipe: bool) -> None:
    survivors = populate(r, with_init)
    r.do(
        "power-off",
        r.cluster.node.power_off,
        effect="every running container got SIGKILL and no exit was recorded",
    )
    if wipe:
        r.do("wipe-runtime-metadata", r.cluster.node.wipe_runtime)
    r.do("power-on", r.cluster.node.power_on)
    r.do("kubelet-start", r.cluster.node.start_kubelet)
    recover(r, survivors)


@scenario("api-outage", alone=True)
def api_outage(r: Scene) -> None:
    r.flag("ready")
    r.add("succeeds", "Never", exits_on("go", 0))
    r.add("fails", "Never", exits_on("go", 1))
    r.add("crashes", "Always", exits_on("go", 1))
    r.add("unready", "Always", container(SERVE, readinessProbe=probe("ready")))
    r.add("initializing", "Never", exits(0, 1), init=[exits_on("go", 0, "init")])
    r.wait_all(["succeeds", "fails", "crashes", "unready"], ready)
    r.wait("initializing", something_runs)
    r.do("api-server-kill", r.cluster.control_plane.kill_api_server)
    r.flag("go")
    r.flag("ready", False)
    time.sleep(8)
    r.flag("go", False)
    r.do("api-server-start", r.cluster.control_plane.start_api_server)
    r.cluster.control_plane.wait_until_up()
    r.note("api-server-up")
    r.wait_all(["succeeds", "fails", "initializing"], finished)
    recover(r, ["crashes"])
