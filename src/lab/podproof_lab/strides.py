"""A trace's steps as the lab can tell them apart: what the kubelet does at once is one stride."""

from dataclasses import replace

from .holds import AWAITING, CACHE, RESTARTS
from .trace import Step, Trace

SNAPSHOTS = ("writer.wake", "writer.periodic")
# What a worker reads when it takes the pod.
TAKEN = ("kubelet.informer.pod", "kubelet.worker.stage", "kubelet.worker.kill")
ROUND = ("loop.dispatch", "worker.take", "pleg.relist", "worker.report")
PROBERS_OWN = ("-seed", "-announce", ".give-up", ".exit")


def of(trace: Trace) -> list[Step]:
    """Each stride has the number of the step at which the lab acts."""
    strides: list[Step] = []
    for index, step in enumerate(trace.steps):
        if not _matters(step, trace.steps[index + 1 :]):
            continue
        if strides and _continues(strides[-1], step):
            number = step.number if step.action == "writer.get" else strides[-1].number
            strides[-1] = replace(strides[-1], number=number, after=step.after)
        else:
            strides.append(step)
    return strides


def idle_after(trace: Trace) -> int:
    """How many steps come before the cycle, and before the empty rounds that lead into it."""
    if trace.loop is None:
        return len(trace.steps)
    count = trace.loop
    while count and (step := trace.steps[count - 1]).action in ROUND and not step.changes(*CACHE):
        count -= 1
    return count


def _continues(send: Step, step: Step) -> bool:
    is_request = step.action in ("writer.get", "writer.patch")
    return is_request and send.action in (*SNAPSHOTS, "writer.get")


def _matters(step: Step, later: list[Step]) -> bool:
    """The steps that prepare a report matter only if what they read is outdated by then."""
    if step.action == "loop.dispatch":
        waits = _until("worker.take", later, unless="kubelet.worker.next")
        outdated = any(each.changes("kubelet.informer.pod.deleted") for each in waits)
        return step.changes(*CACHE) or (outdated and step.changes("kubelet.worker.pending"))
    if step.action == "worker.take":
        return any(each.changes(*TAKEN) for each in _until("worker.report", later))
    if step.action == "pleg.relist":
        waits = _until("worker.report", later)
        is_last = all(each.action != "pleg.relist" for each in waits)
        return is_last and any(each.changes("node.runtime") for each in waits)
    if step.action == "worker.stop-pod":
        # The report follows the call at once, so the call waits for the report's step.
        ends = (s.action for s in later if s.action in ("worker.report-stopped", *RESTARTS))
        return next(ends, "") != "worker.report-stopped"
    if step.action in SNAPSHOTS:
        return step.changes(AWAITING)
    if step.action.startswith("probe.") and step.action.endswith(PROBERS_OWN):
        return step.changes(*CACHE)
    return True


def _until(action: str, steps: list[Step], unless: str | None = None) -> list[Step]:
    """The steps before the action. Empty if it never comes, or a restart or that change does."""
    for index, step in enumerate(steps):
        if step.action == action:
            return steps[:index]
        if step.action in RESTARTS or (unless and step.changes(unless)):
            break
    return []
