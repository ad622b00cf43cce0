"""The moves for hooks, RestartAllContainers, changes of the spec, and scheduling."""

import re

from .bridge import exit_codes
from .editor import API_REFUSES_SINCE
from .gates import POST_START, PRE_STOP
from .move import Move, move
from .shape import Shape
from .trace import Step, Trace

RESIZES = (
    *("client.change-size", "client.change-size-to-restart"),
    *("client.restore-size", "client.restore-size-to-restart"),
)
ACCEPT = "kubelet.accept-resize"
NO_CGROUPS = "the lab makes no cgroups, and the kubelet then panics when it carries out a resize"
# The kind of size that brings about each decision of the kubelet.
DECISIONS = {
    ACCEPT: "failing",
    "kubelet.defer-resize": "deferred",
    "kubelet.refuse-resize": "infeasible",
}
GRACE_ENDS = ("worker.cut-pre-stop", "worker.end-grace")
USUAL_GRACE, SHORT_GRACE = 30, 10


def grace_period(trace: Trace) -> int:
    return SHORT_GRACE if any(step.action in GRACE_ENDS for step in trace.steps) else USUAL_GRACE


def moves(steps: list[Step], index: int, label: str) -> list[Move] | None:
    step = steps[index]
    if step.action in ("client.change-image", "client.restore-image"):
        return [move("change_image", label, _variant(step, "image"))]
    if step.action in RESIZES:
        return _resize_moves(steps, index, label)
    if step.action in DECISIONS:
        # The kubelet decides as it learns of the size, and again when another pod goes.
        deferred = step.before.get("kubelet.resize.pending") == "Deferred"
        return [move("make_room" if deferred and step.action == ACCEPT else "pause")]
    if step.action == "client.evict":
        return [move("evict" if _evicts_at_once(steps, index) else "mark_evicted")]
    if step.action == "api.delete-evicted":
        return [] if _evicts_at_once(steps, index - 1) else [move("delete")]
    return {
        "worker.post-start": [move("pass_hook", POST_START, label)],
        "worker.fail-post-start": [move("fail_hook", POST_START, label)],
        "worker.hang-post-start": [move("hang_hook", POST_START, label)],
        "worker.leave-post-start": [move("pause")],
        "worker.give-up-start": [move("give_up_start", label)],
        "worker.pre-stop": [move("pass_hook", PRE_STOP, label)],
        "worker.hang-pre-stop": [move("hang_hook", PRE_STOP, label)],
        "worker.cut-pre-stop": [move("outlast_grace")],
        "worker.end-grace": [move("outlast_grace")],
        "worker.reset": [move("allow_reset", label)],
        "worker.fail-resize": [move("pause")],
        "container.ask-restart-all": [move("exit", label, exit_codes()["restartsAll"][0])],
        "client.add": [move("add_ephemeral", label)],
        "client.remove-scheduling-gate": [move("remove_scheduling_gate")],
        "scheduler.bind": [move("bind")],
        "pod-gc.fail-unscheduled": [move("fail_unscheduled")],
    }.get(step.action)


def _until_next_resize(steps: list[Step], index: int) -> tuple[list[str], Step | None]:
    """The kubelet's decisions on the size, and the step that changes it again."""
    decisions: list[str] = []
    for step in steps[index + 1 :]:
        if step.action in RESIZES and step.container == steps[index].container:
            return decisions, step
        if step.action in DECISIONS:
            decisions.append(step.action)
    return decisions, None


def _takes_back(step: Step) -> bool:
    allocated = step.before.get(f"node.sizes[{step.container}].allocated", "0")
    return allocated == "0" and _variant(step, "size") == 0


def _resize_moves(steps: list[Step], index: int, label: str) -> list[Move]:
    if _takes_back(steps[index]):
        return [move("take_back_resize", label)]
    variant = _variant(steps[index], "size")
    decisions, following = _until_next_resize(steps, index)
    # A real kubelet also sees the sizes that the trace's skips.
    outcome = DECISIONS[decisions[0]] if decisions else "deferred" if following else "failing"
    crowd = [move("crowd_node")] * (outcome == "deferred")
    if crowd and ACCEPT in decisions:
        return [*crowd, move("resize_for_later", label, variant)]
    return [*crowd, move("resize", label, variant, outcome)]


def _may_restart(shape: Shape, steps: list[Step]) -> bool:
    """Whether the container of the first step may be started again."""
    name = steps[0].container
    live = (step.after for step in steps if step.after.get("api.life", "live") == "live")
    ends = any(s.get(f"node.containers[{name}].lastRun") in ("succeeded", "failed") for s in live)
    return ends or shape.container(shape.label(name)).resize_restarts


def why_impossible(trace: Trace, steps: list[Step], index: int) -> str:
    step, shape = steps[index], trace.shape
    if step.action == "kubelet.refuse-resize":
        release = re.match(r"v?1\.(\d+)", trace.config["kubelet"])
        if not release or int(release[1]) >= API_REFUSES_SINCE:
            return "the API server refuses a size beyond the node's; other causes need cgroups"
    if step.action in RESIZES and _may_restart(shape, steps[index:]):
        decisions, following = _until_next_resize(steps, index)
        is_accepted = ACCEPT in decisions or not (decisions or following)
        return NO_CGROUPS if is_accepted and not _takes_back(step) else ""
    return NO_CGROUPS if step.action == "worker.resize" else ""


def why_not_late(steps: list[Step], index: int) -> str:
    """The kubelet decides on a new size at once, before the worker has the update."""
    step = steps[index]
    if step.action not in DECISIONS or step.before.get("kubelet.resizeRequest") != "arrived":
        return ""
    for earlier in reversed(steps[:index]):
        if earlier.changes("kubelet.resizeRequest"):
            break
        if earlier.changes("manager.cache.status"):
            return f"the kubelet decides on a new size at once, so before step {earlier.number}"
    return ""


def _variant(step: Step, field: str) -> int:
    return int(step.after.get(f"api.spec.containers[{step.container}].{field}", 0))


def _evicts_at_once(steps: list[Step], index: int) -> bool:
    return [s.action for s in steps[index : index + 2]] == ["client.evict", "api.delete-evicted"]
