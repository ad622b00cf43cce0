"""Containers with a restart policy or rules of their own."""

import time

from ..pods import IDLE, container
from ..support import Json
from .registry import Scene, scenario
from .vocabulary import exits, finished, ready, recover, restarted


def rule(action: str, code: int) -> Json:
    named = {"action": action, "exitCodes": {"operator": "In", "values": [code]}}
    return {"restartPolicy": "Never", "restartPolicyRules": [named]}


def exits_once(flag: str, code: int, then: str, name: str = "main", **fields: object) -> Json:
    script = f"[ -e /ctl/{flag} ] || {{ sleep 3; touch /ctl/{flag}; exit {code}; }}; {then}"
    return container(script, name, **fields)


@scenario("restart-rules", since=35)
def restart_rules(r: Scene) -> None:
    r.add("matches", "Never", exits_once("a", 42, "sleep 3", **rule("Restart", 42)))
    r.add("differs", "Never", exits(1, **rule("Restart", 42)))
    r.add("always-in-never", "Never", exits(0, restartPolicy="Always"))
    r.add(
        "never-in-always", "Always", exits(1, name="once", restartPolicy="Never"), container(IDLE)
    )
    r.wait_all(["matches", "differs"], finished)
    r.wait("always-in-never", restarted(1))
    time.sleep(3)


@scenario("restart-all", since=36)
def restart_all(r: Scene) -> None:
    asks = rule("RestartAllContainers", 88)
    peer = container(IDLE, "peer")
    r.add("app", "Never", exits_once("a", 88, IDLE, **asks), peer, init=[exits(0, 1, "init")])
    watcher = exits_once("b", 88, IDLE, "watcher", **asks | {"restartPolicy": "Always"})
    r.add("sidecar", "Never", container(IDLE), init=[watcher])
    r.wait_all(["app", "sidecar"], restarted(1))
    r.wait_all(["app", "sidecar"], ready)


@scenario("reboot-own-policy", alone=True, since=35)
def reboot_own_policy(r: Scene) -> None:
    once = container(IDLE, "once", restartPolicy="Never")
    r.add("never-in-always", "Always", once, container(IDLE))
    r.add("always-in-never", "Never", container(IDLE, restartPolicy="Always"))
    r.wait_all(["never-in-always", "always-in-never"], ready)
    node = r.cluster.node
    r.do("power-off", node.power_off)
    r.do("power-on", node.power_on)
    r.do("kubelet-start", node.start_kubelet)
    recover(r, [])
