"""A pod that requests half of the node's CPU, so that a large resize fits the node but not now."""

import contextlib
from typing import TYPE_CHECKING

from .layout import NODE
from .pods import IDLE, condition, container

if TYPE_CHECKING:
    from .cluster import Cluster

PODS = "/api/v1/namespaces/default/pods"


class Ballast(contextlib.AbstractContextManager["Ballast"]):
    def __init__(self, cluster: "Cluster") -> None:
        self._cluster = cluster
        self._path = ""

    def add(self) -> None:
        """Returns when the kubelet has admitted it."""
        if self._path:
            return
        api, cpu = self._cluster.api, f"{self._cluster.allocatable_millicpu() // 2}m"
        main = container(IDLE, resources={"requests": {"cpu": cpu}}, volumeMounts=[])
        spec = {"nodeName": NODE, "containers": [main], "enableServiceLinks": False}
        pod = api("POST", PODS, {"metadata": {"generateName": "ballast-"}, "spec": spec})
        self._path = f"{PODS}/{pod['metadata']['name']}"
        self._cluster.daemons.require(
            lambda: condition(api("GET", self._path), "Ready"), 60, "the ballast pod"
        )

    def remove(self) -> None:
        if self._path:
            self._cluster.api("DELETE", self._path + "?gracePeriodSeconds=0")
        self._path = ""

    def __exit__(self, *_: object) -> None:
        self.remove()
