"""One namespace: what the lab does there, what the watch shows of it, and what really ran."""

import json
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, TypeVar

from .layout import CONTROL, KUBELET_DIR, NODE, OUT
from .pods import IDLE, container
from .support import Json, in_parallel, now, poll

if TYPE_CHECKING:
    from .cluster import Cluster

T = TypeVar("T")
PodTest = Callable[[Json], bool]
# A pod with this volume is evicted by `overfill`.
SCRATCH: Json = {"name": "scratch", "emptyDir": {"sizeLimit": "32Ki"}}


def reserve_name(cluster: "Cluster", stem: str) -> str:
    """One that no recording has, even if another lab writes to the same folder."""
    folder = OUT / cluster.version.text
    folder.mkdir(exist_ok=True)
    number = 1
    while True:
        try:
            (folder / f"{stem}-{number:02}.jsonl").touch(exist_ok=False)
            return f"{stem}-{number:02}"
        except FileExistsError:
            number += 1


class Recording:
    def __init__(self, cluster: "Cluster", name: str) -> None:
        self.cluster, self.name = cluster, name
        self.lines: list[bytes] = []
        self.pods: dict[str, Json] = {}
        # For each name, also after the pod has gone.
        self.versions: dict[str, str] = {}
        self.path = f"/api/v1/namespaces/{name}/pods"
        self.control = CONTROL / name  # /ctl in every container
        self.control.mkdir()
        self._notes: list[Json] = []
        cluster.observers[name] = self._observe
        cluster.api("POST", "/api/v1/namespaces", {"metadata": {"name": name}})
        self.note("begin", kubernetes=cluster.version.text)

    def note(self, action: str, source: str = "scenario", **details: object) -> None:
        self._notes.append({"time": now(), "source": source, "action": action, **details})

    def do(self, action: str, function: Callable[[], T], **details: object) -> T:
        self.note(action, "scenario", **details)
        return function()

    def _observe(self, line: bytes, event: Json) -> None:
        metadata = event["object"]["metadata"]
        self.lines.append(line)
        self.note("received", source="watch", line=len(self.lines))
        self.versions[metadata["name"]] = metadata["resourceVersion"]
        if event["type"] == "DELETED":
            self.pods.pop(metadata["name"], None)
        else:
            self.pods[metadata["name"]] = event["object"]

    def manifest(
        self,
        name: str,
        policy: str,
        *containers: Json,
        init: Sequence[Json] = (),
        finalizers: Sequence[str] = (),
        volumes: Sequence[Json] = (),
        spec: Json | None = None,
    ) -> Json:
        return {
            "apiVersion": "v1",
            "kind": "Pod",
            "metadata": {"name": name, "namespace": self.name, "finalizers": list(finalizers)},
            "spec": {
                "nodeName": NODE,
                "restartPolicy": policy,
                "enableServiceLinks": False,
                "containers": list(containers),
                "initContainers": list(init),
                "volumes": [{"name": "ctl", "hostPath": {"path": str(self.control)}}, *volumes],
                **(spec or {}),
            },
        }

    def create(self, manifest: Json) -> Json:
        sent = now()
        pod = self.cluster.api("POST", self.path, manifest)
        self.note("create", time=sent, pod=pod["metadata"]["name"], uid=pod["metadata"]["uid"])
        return pod

    def delete(self, name: str, grace: int | None = None) -> None:
        self.note("delete", pod=name, gracePeriodSeconds=grace)
        query = "" if grace is None else f"?gracePeriodSeconds={grace}"
        self.cluster.api("DELETE", f"{self.path}/{name}{query}")

    def patch(self, name: str, patch: Json, subresource: str = "") -> None:
        sent = now()
        pod = self.cluster.api("PATCH", f"{self.path}/{name}{subresource}", patch)
        version = pod["metadata"]["resourceVersion"]
        self.note("patch" + subresource, time=sent, pod=name, patch=patch, resourceVersion=version)

    def post(self, name: str, subresource: str, body: Json) -> None:
        self.note("post/" + subresource, pod=name)
        path = f"{self.path}/{name}/{subresource}"
        self.cluster.api("POST", path, body | {"metadata": {"name": name}})

    def overfill(self, name: str, uid: str) -> bool:
        """Whether the pod's scratch volume exists, and is now over its limit."""
        volume = KUBELET_DIR / "pods" / uid / "volumes/kubernetes.io~empty-dir/scratch"
        try:
            (volume / "data").write_bytes(bytes(64 << 10))
        except FileNotFoundError:
            return False
        self.note("overfill-emptydir", pod=name)
        return True

    def preempt(self) -> None:
        """Adds a critical pod that needs the whole node, so that all that request CPU must go."""
        main = container(IDLE, resources={"requests": {"cpu": self.cluster.allocatable_cpu()}})
        critical = {"priorityClassName": "system-node-critical"}
        self.create(self.manifest("critical", "Always", main, spec=critical))

    def wait(self, name: str, test: PodTest, timeout: float = 90) -> bool:
        """A timeout is noted, and no error: it may be the finding."""
        if poll(lambda: (pod := self.pods.get(name)) and test(pod), timeout):
            return True
        self.note("wait-timed-out", pod=name, waitingFor=test.__name__, seconds=timeout)
        return False

    def wait_all(self, names: Iterable[str], test: PodTest, timeout: float = 90) -> list[bool]:
        return in_parallel(lambda name: self.wait(name, test, timeout), list(names))

    def wait_gone(self, names: Sequence[str], timeout: float = 90) -> None:
        if not poll(lambda: not any(name in self.pods for name in names), timeout):
            left = [name for name in names if name in self.pods]
            self.note("wait-timed-out", pods=left, waitingFor="gone", seconds=timeout)

    def clean_up(self, patience: float = 20) -> None:
        """Deletes what is left. This is part of the recording."""
        self.note("clean-up")
        for grace, timeout in ((None, patience), (0, 5)):
            names = list(self.pods)
            for name in names:
                self.delete(name, grace)
            self.wait_gone(names, timeout)

    def actions(self) -> list[Json]:
        actions = self._notes + self.cluster.truth.actions(self.name)
        return sorted(actions, key=lambda action: str(action["time"]))

    def save(self) -> Path:
        """Writes VERSION/NAME.jsonl, whose path it returns, and VERSION/NAME.actions.jsonl."""
        stream = OUT / self.cluster.version.text / f"{self.name}.jsonl"
        stream.parent.mkdir(exist_ok=True)
        stream.write_bytes(b"".join(self.lines))
        stream.with_suffix(".actions.jsonl").write_text(
            "".join(json.dumps(action, separators=(",", ":")) + "\n" for action in self.actions())
        )
        return stream
