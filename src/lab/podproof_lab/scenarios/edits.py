"""What clients change in a pod that exists, and the Eviction API."""

import time

from ..ballast import Ballast
from ..editor import API_REFUSES_SINCE, Editor
from ..puppet import Puppet
from ..recording import PodTest
from ..shape import Shape
from ..support import Json
from .registry import Scene, scenario
from .vocabulary import finished, ready, restarted

MAIN = {"name": "main"}


def puppet(r: Scene, name: str, policy: str, *containers: Json, **pod: object) -> Puppet:
    shape = Shape.read({"restartPolicy": policy, "containers": list(containers), **pod})
    made = Puppet(r, name, shape, {})
    made.create()
    return made


def says(word: str, present: bool = True) -> PodTest:
    def says(pod: Json) -> bool:
        return (f"'{word}'" in str(pod["status"])) == present

    return says


@scenario("ephemeral", since=23)
def ephemeral(r: Scene) -> None:
    debug = {"name": "debug", "role": "ephemeral"}
    pods = [puppet(r, policy.lower(), policy, MAIN, debug) for policy in ("Always", "Never")]
    r.wait_all([pod.name for pod in pods], ready)
    for pod in pods:
        Editor(pod).add_ephemeral("debug")
    time.sleep(4)
    pods[0].exit("debug", 1)
    pods[1].exit("main", 0)
    r.wait("always", says("terminated"))
    r.wait("never", finished)


@scenario("image-update")
def image_update(r: Scene) -> None:
    names = {"always": "Always", "never": "Never", "missing": "Always"}
    editors = {name: Editor(puppet(r, name, policy, MAIN)) for name, policy in names.items()}
    r.wait_all(names, ready)
    for name, editor in editors.items():
        editor.change_image("main", 1, missing=name == "missing")
    r.wait("missing", says("ErrImageNeverPull"))
    editors["missing"].change_image("main", 0)
    r.wait_all(names, restarted(1))
    r.wait_all(names, ready)


@scenario("eviction-api")
def eviction_api(r: Scene) -> None:
    pods = [puppet(r, f"exit{code}", "Always", MAIN) for code in (0, 1)]
    r.wait_all([pod.name for pod in pods], ready)
    for code, pod in enumerate(pods):
        pod.set_term_code("main", code)
        Editor(pod).evict()
    r.wait_gone([pod.name for pod in pods])


@scenario("resize", alone=True, since=34)
def resize(r: Scene) -> None:
    reasons = {"deferred": "Deferred", "infeasible": "Infeasible", "failing": "Error"}
    if r.cluster.version.minor >= API_REFUSES_SINCE:
        del reasons["infeasible"]
    with Ballast(r.cluster) as ballast:
        ballast.add()
        editors = {name: Editor(puppet(r, name, "Always", MAIN)) for name in reasons}
        r.wait_all(reasons, ready)
        for name, editor in editors.items():
            editor.resize("main", 1, name)
            r.wait(name, says(reasons[name]), 30)
            if name != "failing":
                editor.take_back_resize("main")
                r.wait(name, says(reasons[name], present=False), 30)


@scenario("scheduling-gate", since=27)
def scheduling_gate(r: Scene) -> None:
    editor = Editor(puppet(r, "bound", "Always", MAIN, placement="gated"))
    puppet(r, "deleted", "Always", MAIN, placement="gated")
    time.sleep(2)
    r.delete("deleted")
    editor.remove_scheduling_gate()
    editor.bind()
    r.wait("bound", ready)
