"""postStart and preStop hooks."""

import time

from ..pods import IDLE, container
from ..support import Json
from .registry import Scene, scenario
from .vocabulary import finished, ready, restarted

# Exits 1 when it is told to stop.
FAILS_ON_TERM = "trap 'exit 1' TERM; sleep 9999 & wait"


def hooked(kind: str, hook: str, script: str = IDLE) -> Json:
    return container(script, lifecycle={kind: {"exec": {"command": ["sh", "-c", hook]}}})


@scenario("hooks-poststart")
def post_start(r: Scene) -> None:
    fails = "sleep 1; exit 1"
    r.add("passes", "Always", hooked("postStart", "exit 0"))
    r.add("slow", "Always", hooked("postStart", "sleep 5"))
    r.add("fails-always", "Always", hooked("postStart", fails))
    r.add("fails-exit0", "Never", hooked("postStart", fails))
    r.add("fails-exit1", "Never", hooked("postStart", fails, FAILS_ON_TERM))
    r.add("deleted-in-hook", "Always", hooked("postStart", "touch /ctl/began; sleep 6"))
    r.wait_for_flag("began")
    r.delete("deleted-in-hook")
    r.wait_all(["passes", "slow"], ready)
    r.wait_all(["fails-exit0", "fails-exit1"], finished)
    r.wait("fails-always", restarted(1))
    r.wait_gone(["deleted-in-hook"])


@scenario("hooks-prestop")
def pre_stop(r: Scene) -> None:
    hooks = {"passes": "sleep 1", "fails": "exit 1", "outlasts-grace": "sleep 9999"}
    for name, hook in hooks.items():
        r.add(name, "Always", hooked("preStop", hook), terminationGracePeriodSeconds=4)
    r.wait_all(hooks, ready)
    time.sleep(1)
    for name in hooks:
        r.delete(name)
    r.wait_gone(list(hooks))
