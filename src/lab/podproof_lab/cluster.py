"""The control plane, the node, and the proxies between them."""

from collections.abc import Callable, Sequence

from .api_proxy import ApiProxy
from .control_plane import ControlPlane
from .cri_proxy import CriProxy
from .daemons import Daemons
from .gates import Gates
from .layout import NODE
from .node import Node
from .pods import condition
from .probe_server import ProbeServer
from .support import Json, background, say


class Cluster:
    def __init__(self, feature_gates: Sequence[str] = ()) -> None:
        """Returns when the node is Ready."""
        self.daemons = Daemons()
        self.gates = Gates()
        self.control_plane = ControlPlane(self.daemons, feature_gates)
        self.api = self.control_plane.api
        self.control_plane.start()
        self.node = Node(self.daemons, feature_gates)
        self.version = self.node.version
        self.truth = self.node.truth
        self.api_proxy = ApiProxy(self.control_plane, self.gates)
        self.cri_proxy = CriProxy(self.node.runtime, self.truth, self.gates, self.version.minor)
        self.probes = ProbeServer(self.truth, self.gates)
        # By namespace. Each is given the line of a watch event, and the event.
        self.observers: dict[str, Callable[[bytes, Json], None]] = {}

        self.node.power_on()
        self.control_plane.wait_until_up()
        self.node.start_kubelet()
        self.wait_for_node("Ready", "True")
        background(self.control_plane.watch_pods, self.control_plane.pods_version(), self._observe)
        say(f"Kubernetes {self.version.text} is up")

    def _observe(self, line: bytes, event: Json) -> None:
        if observer := self.observers.get(event["object"]["metadata"]["namespace"]):
            observer(line, event)

    def node_condition(self, kind: str) -> str | None:
        nodes = self.api("GET", "/api/v1/nodes")["items"]
        return condition(nodes[0], kind) if nodes else None

    def wait_for_node(self, kind: str, status: str) -> None:
        self.daemons.require(
            lambda: self.node_condition(kind) == status, 120, f"the node's {kind} to be {status}"
        )

    def label_node(self, label: str, value: str | None) -> None:
        self.api("PATCH", f"/api/v1/nodes/{NODE}", {"metadata": {"labels": {label: value}}})

    def allocatable_cpu(self) -> str:
        return str(self.api("GET", f"/api/v1/nodes/{NODE}")["status"]["allocatable"]["cpu"])

    def allocatable_millicpu(self) -> int:
        cpu = self.allocatable_cpu()
        return int(cpu[:-1]) if cpu.endswith("m") else 1000 * int(cpu)
