"""Containers for scenarios, and states to wait for."""

import time

from ..bridge import view
from ..pods import IDLE, condition, container
from ..recording import PodTest
from ..support import Json
from .registry import Scene

SERVE = "httpd -p 8080 -h /ctl; " + IDLE  # GET /x succeeds exactly while flag x is set
IGNORE_TERM = "trap '' TERM; sleep 9999"


def exits(code: int, after: int = 3, name: str = "main", **fields: object) -> Json:
    return container(f"sleep {after}; exit {code}", name, **fields)


def exits_on(flag: str, code: int, name: str = "main") -> Json:
    return container(
        f"trap 'exit 143' TERM; until [ -e /ctl/{flag} ]; do sleep 0.5; done; exit {code}", name
    )


def probe(flag: str, failures: int = 1) -> Json:
    return {
        "httpGet": {"path": "/" + flag, "port": 8080},
        "periodSeconds": 2,
        "timeoutSeconds": 2,
        "failureThreshold": failures,
    }


def ready(pod: Json) -> bool:
    return condition(pod, "Ready") == "True"


def not_ready(pod: Json) -> bool:
    return condition(pod, "Ready") == "False"


def running(pod: Json) -> bool:
    return bool(pod["status"]["phase"] == "Running")


def finished(pod: Json) -> bool:
    return pod["status"]["phase"] in ("Succeeded", "Failed")


def something_runs(pod: Json) -> bool:
    return "running" in view(pod).of_containers("state")


def restarted(times: int) -> PodTest:
    def restarted(pod: Json) -> bool:
        return any(int(count) >= times for count in view(pod).of_containers("restarts"))

    return restarted


def recover(r: Scene, survivors: list[str]) -> None:
    """Wait until the kubelet works again, which a new pod proves, and things have settled."""
    r.add("canary", "Always", container(IDLE))
    r.wait("canary", ready)
    time.sleep(8)
    r.wait_all(survivors, ready, 40)
    time.sleep(2)
