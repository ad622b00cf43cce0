"""Containers that exit, by restart policy and role."""

import json
import time

from ..layout import MISSING_IMAGE
from ..pods import IDLE, container
from ..support import Json
from .registry import Scene, scenario
from .vocabulary import (
    exits,
    finished,
    restarted,
)


def run_to_rest(r: Scene, restarts: int) -> None:
    r.wait("pod", restarted(restarts) if restarts else finished)
    time.sleep(6)


@scenario("exit0-never", "Never", 0, 0)
@scenario("exit1-never", "Never", 1, 0)
@scenario("exit0-onfailure", "OnFailure", 0, 0)
@scenario("exit1-onfailure", "OnFailure", 1, 2)
@scenario("exit0-always", "Always", 0, 2)
@scenario("exit1-always-crashloop", "Always", 1, 3)
def single_exit(r: Scene, policy: str, code: int, restarts: int) -> None:
    r.add("pod", policy, exits(code))
    run_to_rest(r, restarts)


@scenario("fail-once-onfailure")
def fail_once(r: Scene) -> None:
    r.add(
        "pod", "OnFailure", container("sleep 3; [ -e /ctl/ran ] && exit 0; touch /ctl/ran; exit 1")
    )
    run_to_rest(r, 0)


@scenario("mixed-exits-never", "Never", 0)
@scenario("mixed-exits-onfailure", "OnFailure", 2)
def mixed_exits(r: Scene, policy: str, restarts: int) -> None:
    r.add("pod", policy, exits(0, 8, "good"), exits(2, 3, "bad"))
    run_to_rest(r, restarts)


@scenario("init-success", "Never", 0, 0)
@scenario("init-failure-never", "Never", 1, 0)
@scenario("init-failure-always", "Always", 1, 2)
def init_containers(r: Scene, policy: str, code: int, restarts: int) -> None:
    r.add("pod", policy, exits(0), init=[exits(0, 2, "init1"), exits(code, 2, "init2")])
    run_to_rest(r, restarts)


@scenario("sidecar-job", IDLE, 3, since=29)
@scenario("sidecar-crashing", "sleep 6; exit 1", 25, since=29)
def sidecar(r: Scene, script: str, main_seconds: int) -> None:
    r.add(
        "pod",
        "Never",
        exits(0, main_seconds),
        init=[container(script, "sidecar", restartPolicy="Always"), exits(0, 2, "init")],
    )
    run_to_rest(r, 0)


@scenario("missing-image")
def missing_image(r: Scene) -> None:
    def refused(pod: Json) -> bool:
        return "ErrImageNeverPull" in json.dumps(pod["status"])

    r.add("pod", "Never", container(IDLE, image=MISSING_IMAGE))
    r.wait("pod", refused)
    time.sleep(3)
