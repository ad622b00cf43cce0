"""Pods that are deleted, early or late."""

import random
import time

from ..pods import IDLE, container
from ..support import in_parallel
from .registry import Scene, scenario
from .vocabulary import (
    IGNORE_TERM,
    exits,
    finished,
    ready,
    something_runs,
)


@scenario("sidecar-delete", since=29)
def sidecar_delete(r: Scene) -> None:
    r.add(
        "pod", "Always", container(IDLE), init=[container(IDLE, "sidecar", restartPolicy="Always")]
    )
    r.wait("pod", ready)
    r.delete("pod")
    r.wait_gone(["pod"])


@scenario("delete-graceful", IDLE, None)
@scenario("delete-ignores-term", IGNORE_TERM, 5)
@scenario("delete-force", IGNORE_TERM, 0)
def delete(r: Scene, script: str, grace: int | None) -> None:
    r.add("pod", "Always", container(script), terminationGracePeriodSeconds=10)
    r.wait("pod", ready)
    r.delete("pod", grace)
    r.wait_gone(["pod"])


@scenario("delete-during-init")
def delete_during_init(r: Scene) -> None:
    r.add("pod", "Always", container(IDLE), init=[container(IDLE, "init")])
    r.wait("pod", something_runs)
    r.delete("pod")
    r.wait_gone(["pod"])


@scenario("delete-finalizer")
def delete_finalizer(r: Scene) -> None:
    """The finalizer keeps the objects visible while the kubelet removes their containers."""
    hold = {"finalizers": ["podproof.test/hold"]}
    r.add("always", "Always", container(IDLE), **hold)
    r.add("never", "Never", container("trap 'exit 3' TERM; sleep 9999 & wait"), **hold)
    r.add("with-init", "Always", container(IDLE), init=[exits(0, 0, "init")], **hold)
    names = ["always", "never", "with-init"]
    r.wait_all(names, ready)
    for name in names:
        r.delete(name)
    time.sleep(30)
    for name in names:
        r.patch(name, {"metadata": {"finalizers": None}})
    r.wait_gone(names)


@scenario("recreate-same-name")
def recreate(r: Scene) -> None:
    for grace in (None, 0):
        r.add("pod", "Always", container(IGNORE_TERM), terminationGracePeriodSeconds=3)
        r.wait("pod", ready)
        r.delete("pod", grace)
        r.wait_gone(["pod"])
    r.add("pod", "Never", exits(0))
    r.wait("pod", finished)
    time.sleep(6)


@scenario("early-delete-fast", False, 1, 20, alone=True)
@scenario("early-delete-init", True, 4, 30, alone=True)
@scenario("early-delete", False, 4, 30, alone=True)
def early_delete(r: Scene, with_init: bool, seconds: float, trials: int) -> None:
    """A pod that can only fail is deleted soon after creation. It must never look successful."""

    def trial(index: int) -> str:
        name, delay = f"trial-{index:02}", random.Random(index).uniform(0, seconds)
        r.add(
            name,
            "Never",
            container("exit 1"),
            init=[container("exit 1", "init")] if with_init else [],
        )
        time.sleep(delay)
        r.delete(name)
        return name

    r.wait_gone(in_parallel(trial, range(trials), workers=4), 30)


@scenario("early-delete-queued-sync", alone=True)
def early_delete_queued_sync(r: Scene, trials: int = 10) -> None:
    """As early-delete, but two annotations leave the kubelet a sync to do after the deletion."""
    kinds = {
        "plain": (container("exit 1"), []),
        "with-init": (container("exit 1"), [container("exit 0", "init")]),
        "no-image": (container("exit 1", image="localhost/missing:1"), []),
    }

    def trial(job: tuple[int, str]) -> str:
        index, kind = job
        name, (main, init) = f"{kind}-{index:02}", kinds[kind]
        r.add(name, "Never", main, init=init)
        time.sleep(random.Random(index).uniform(0, 4))
        for value in ("1", "2"):
            r.patch(name, {"metadata": {"annotations": {"podproof.test/touched": value}}})
        r.delete(name)
        return name

    r.wait_gone(
        in_parallel(trial, [(index, kind) for index in range(trials) for kind in kinds], workers=4),
        30,
    )
