"""The manifest of a puppet: a shape, as a real pod whose commands are the lab's scripts."""

from .bridge import exit_codes
from .layout import PROBE_PORT
from .pods import GATE, container
from .shape import Container, Shape
from .support import Json

SCHEDULING_GATE = "podproof.test/wait"
# In thousandths of a CPU, for each of the model's sizes. A pod that requests some can be preempted.
SIZES = (1, 4, 7)


def pod_fields(shape: Shape) -> Json:
    fields: Json = {}
    if shape.readiness_gate:
        fields["readinessGates"] = [{"conditionType": GATE}]
    if shape.placement != "bound":
        fields["nodeName"] = ""
    if shape.placement == "gated":
        fields["schedulingGates"] = [{"name": SCHEDULING_GATE}]
    return fields


def probe_path(namespace: str, pod: str, label: str, kind: str) -> str:
    return f"/{namespace}/{pod}/{label}/{kind}"


def container_spec(namespace: str, pod: str, shape: Shape, each: Container) -> Json:
    base = f"/ctl/{pod}/{each.label}"
    spec = container("", each.label, command=[base + ".sh"])
    spec["volumeMounts"].append({"name": "scratch", "mountPath": "/scratch"})
    if each.role == "ephemeral":
        return spec
    spec["resources"] = {"requests": {"cpu": f"{SIZES[0]}m"}}
    spec |= _restart_fields(shape, each)
    if each.resize_restarts:
        spec["resizePolicy"] = [{"resourceName": "cpu", "restartPolicy": "RestartContainer"}]
    if each.role == "init":
        return spec
    if each.hooks:
        spec["lifecycle"] = {k: {"exec": {"command": ["sh", f"{base}.{k}"]}} for k in each.hooks}
    for kind in each.probes:
        path = probe_path(namespace, pod, each.label, kind)
        target = {"host": "127.0.0.1", "port": PROBE_PORT, "path": path}
        # The long timeout lets a probe be held until its answer is due.
        timing = {"periodSeconds": 1, "timeoutSeconds": 600, "failureThreshold": 1}
        spec[kind + "Probe"] = {"httpGet": target, **timing}
    return spec


def _restart_fields(shape: Shape, each: Container) -> Json:
    policy = "Always" if each.role == "sidecar" else each.policy
    # The first rule that matches decides.
    named = {"RestartAllContainers": each.restart_all_on, "Restart": each.restart_on}
    rules = [_rule(action, exits) for action, exits in named.items() if exits]
    if not rules:
        return {"restartPolicy": policy} if policy else {}
    # Rules need a policy beside them, and Always would make a sidecar of an init container.
    inherited = "OnFailure" if (each.role, shape.policy) == ("init", "Always") else shape.policy
    return {"restartPolicy": policy or inherited, "restartPolicyRules": rules}


def _rule(action: str, exits: list[str]) -> Json:
    codes = dict.fromkeys(code for name in exits for code in exit_codes()[name])
    return {"action": action, "exitCodes": {"operator": "In", "values": list(codes)}}
