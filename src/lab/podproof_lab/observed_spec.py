"""The spec of a puppet, as values of the model's variables."""

from .layout import IMAGES
from .shape import Shape
from .support import Json
from .trace import State, flag

# The model counts no further.
LAST_GENERATION = 15


def spec_values(shape: Shape, pod: Json, sizes: dict[str, int]) -> State:
    """`sizes` has the model's size for each CPU request that the lab has made."""
    spec = pod["spec"]
    unbound = "gated" if spec.get("schedulingGates") else "unbound"
    values = {
        "api.placement": "bound" if spec.get("nodeName") else unbound,
        "api.spec.generation": str(min(pod["metadata"].get("generation", 0), LAST_GENERATION)),
    }
    lists = ("initContainers", "containers", "ephemeralContainers")
    listed = {each["name"]: each for key in lists for each in spec.get(key, [])}
    for each in shape.containers:
        real, name = listed.get(each.label, {}), f"containers[{each.name}]"
        if each.role == "ephemeral":
            values[f"api.spec.{name}.added"] = flag(real)
            continue
        image = IMAGES.index(real["image"]) if real.get("image") in IMAGES else 0
        size = sizes.get(real.get("resources", {}).get("requests", {}).get("cpu", ""), 0)
        # The worker's copy cannot be seen. The API's stands in for it.
        for copy in ("api.spec", "kubelet.worker.pod.spec"):
            values |= {f"{copy}.{name}.image": str(image), f"{copy}.{name}.size": str(size)}
    return values
