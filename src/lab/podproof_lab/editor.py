"""What clients and a scheduler do to a puppet's spec, and to have it evicted."""

from .layout import IMAGES, MISSING_IMAGE, NODE
from .manifests import SIZES
from .puppet import Puppet
from .support import Json

# From this release the API server refuses a size beyond the node's, before a kubelet can.
API_REFUSES_SINCE = 36
# What is added to a size, as a share of the node's CPU. See `Ballast`.
SURPLUS = {"failing": 0.0, "deferred": 0.75, "infeasible": 2.0}


class Editor:
    def __init__(self, puppet: Puppet) -> None:
        self._puppet, self._recording = puppet, puppet.recording
        self._name = puppet.name
        self._limit = 1024

    def _patch_container(self, label: str, fields: Json, subresource: str = "") -> None:
        is_app = self._puppet.shape.container(label).role == "app"
        spec = {"containers" if is_app else "initContainers": [{"name": label, **fields}]}
        self._recording.patch(self._name, {"spec": spec}, subresource)

    def add_ephemeral(self, label: str) -> None:
        spec = {"ephemeralContainers": [self._puppet.container_spec(label)]}
        self._recording.patch(self._name, {"spec": spec}, "/ephemeralcontainers")

    def change_image(self, label: str, variant: int, missing: bool = False) -> None:
        self._patch_container(label, {"image": MISSING_IMAGE if missing else IMAGES[variant]})

    def resize(self, label: str, variant: int, outcome: str, accepted: bool = False) -> None:
        """Asks for a size that is first met with the outcome, a key of SURPLUS.

        A kubelet without cgroups panics when it resizes what runs, unless it fails before that. It
        reads the usage before it lowers a memory limit, and the lab fails that call. So a size
        that will be accepted has a lower limit.
        """
        surplus = SURPLUS[outcome] * self._recording.cluster.allocatable_millicpu()
        cpu = SIZES[variant] + int(surplus)
        resources = {"requests": {"cpu": f"{cpu}m"}}
        if accepted or outcome == "failing":
            self._limit -= 1
            resources["requests"]["memory"] = "1Mi"
            resources["limits"] = {"memory": f"{self._limit}Mi"}
        self._recording.note("resize", pod=self._name, container=label, size=variant, millicpu=cpu)
        self._patch_container(label, {"resources": resources}, "/resize")

    def take_back_resize(self, label: str) -> None:
        """Of one that was never accepted."""
        resources = self._puppet.container_spec(label)["resources"]
        self._patch_container(label, {"resources": resources}, "/resize")

    def remove_scheduling_gate(self) -> None:
        self._recording.patch(self._name, {"spec": {"schedulingGates": None}})

    def bind(self) -> None:
        binding = {"apiVersion": "v1", "kind": "Binding", "target": {"kind": "Node", "name": NODE}}
        self._recording.post(self._name, "binding", binding)

    def evict(self) -> None:
        group = "policy/v1" + "beta1" * (self._recording.cluster.control_plane.version.minor < 22)
        self._recording.post(self._name, "eviction", {"apiVersion": group, "kind": "Eviction"})

    def mark_as_eviction_does(self) -> None:
        target = {"type": "DisruptionTarget", "status": "True", "reason": "EvictionByEvictionAPI"}
        self._recording.patch(self._name, {"status": {"conditions": [target]}}, "/status")

    def fail_as_pod_gc_does(self, reason: str = "") -> None:
        """With a reason, the pod also gets DisruptionTarget."""
        status: Json = {"phase": "Failed"}
        if reason:
            status["conditions"] = [
                {"type": "DisruptionTarget", "status": "True", "reason": reason}
            ]
        cluster = self._recording.cluster
        pod = cluster.api("GET", f"{self._recording.path}/{self._name}")
        if cluster.control_plane.version.minor >= 34 or "observedGeneration" in pod["status"]:
            status["observedGeneration"] = pod["metadata"]["generation"]
        self._recording.patch(self._name, {"status": status}, "/status")
