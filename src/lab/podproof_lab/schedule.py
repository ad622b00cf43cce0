"""From a trace to the lab's moves. Nothing here knows a bug.

The pod worker's calls, the runtime's relists, removals, probes and the writer's DELETE are held
throughout, and let go at their steps. The writer and the watch are held only while the trace needs
them to be late. What the kubelet does between two calls, it does at once.
"""

import itertools
from dataclasses import dataclass, field, replace

from . import feature_schedule, gates, holds, strides
from .bridge import TERMINATED, exit_codes
from .holds import AWAITING, CACHE, KILLS, REPORT, RESTARTS
from .move import Move, move
from .shape import Shape
from .trace import Step, Trace

NO_CONTROLLER = "the lab runs no DaemonSet or ReplicaSet controller"
IMPOSSIBLE = {
    "node.shut-down": "a graceful shutdown needs systemd-logind, which the lab does not run",
    "runtime.lose-track": "containerd cannot be made to report a container's state as unknown",
    "runtime.abort-start": "containerd cannot be held in the middle of a start",
    "runtime.write-off": "containerd has not lost track of the container",
    "node-controller.mark-stopped": "only the model's `reference` has this step",
    "worker.cancel": "the worker gives up only while it waits for volumes, which cannot be held",
    "kubelet.evict-late": "no call lies between the eviction manager's list and its kill",
    "container.oom-killed": "the lab makes no cgroups, so a container has no memory limit",
    "clock.skewed": "the node and the control plane share one clock",
    "clock.min-ready": NO_CONTROLLER,
    "controller.recheck": NO_CONTROLLER,
    "controller.count": NO_CONTROLLER,
}
SANDBOX_STOPS = "runtime.stop-sandbox"
# A change of these hands the worker an update.
ORDERS = (
    *("kubelet.worker.stage", "kubelet.worker.kill"),
    *("kubelet.informer.pod.deleted", "kubelet.informer.pod.spec"),
)
# The kubelet takes these by itself, without a call that could be held.
OWN_STEPS = (
    *("worker.mark-stopped", "worker.finish", "worker.back-off"),
    *("kubelet.end-back-off", "housekeeping."),
    *("probe.readiness-seed", "probe.startup-seed", "probe.readiness-announce"),
    *("probe.startup-announce", "probe.readiness-late", "probe.give-up", "probe.exit"),
)


@dataclass
class Entry:
    step: Step
    # With the steps that the same moves force.
    stride: Step
    moves: list[Move] = field(default_factory=list)
    holds_writer: bool = False
    holds_watch: bool = False
    cannot_force: str = ""


PLAIN_MOVES = {
    "housekeeping.stop-sandbox": [move("allow_housekeeping")],
    "worker.create-sandbox": [move("allow", gates.RUN_SANDBOX, "")],
    "worker.stop-sandbox": [move("allow", gates.STOP_SANDBOX, "")],
    "worker.stop-pod": [move("stop_pod")],
    "worker.report-stopped": [move("stop_pod")],
    "writer.patch": [move("allow_patch")],
    "writer.delete": [move("allow_delete")],
    "writer.request-fails": [move("fail_request")],
    "writer.reply-lost": [move("lose_reply")],
    "client.delete": [move("delete")],
    "client.delete-with-finalizer": [move("add_finalizer"), move("delete")],
    "client.force-delete": [move("force_delete")],
    "client.recreate": [move("recreate")],
    "client.remove-finalizer": [move("remove_finalizer")],
    "client.flip-gate": [move("flip_gate")],
    "client.read-pods": [move("read_pods")],
    "node.remove-manifest": [move("remove_manifest")],
    "node.pass-deadline": [move("await_deadline")],
    "node.reboot": [move("reboot")],
    "node.power-off": [move("reboot")],
    "kubelet.restart": [move("age_containers"), move("kill_kubelet")],
    "kubelet.restart-soon": [move("kill_kubelet")],
    "kubelet.evict": [move("fill_disk")],
    "kubelet.preempt": [move("preempt")],
    SANDBOX_STOPS: [move("kill_sandbox")],
    "runtime.lose-pod": [move("remove_sandboxes")],
    "node-controller.mark-unready": [move("silence_heartbeat")],
    "pod-gc.orphan": [move("act_as_pod_gc")],
    "pod-gc.delete": [move("force_delete")],
    "informer.add": [move("deliver")],
    "informer.update": [move("deliver")],
    "informer.remove": [move("deliver")],
    "informer.reject": [move("unlabel_node"), move("deliver")],
    "informer.reject-for-pressure": [move("deliver_under_pressure")],
}


def container_moves(action: str, label: str) -> list[Move] | None:
    create = move("allow", gates.CREATE, label)
    return {
        "worker.create": [create],
        "worker.start-too-late": [create, move("allow", gates.START, label)],
        "worker.fail-create": [move("refuse", gates.CREATE, label)],
        "worker.leave-created": [create, move("refuse", gates.START, label)],
        "worker.fail-start": [create, move("break_start", label)],
        "container.succeed": [move("exit", label, 0)],
        "container.fail": [move("exit", label, exit_codes()["error"][0])],
        "container.fail-retryably": [move("exit", label, exit_codes()["retryable"][0])],
        "container.stop-cleanly": [move("exit_on_term", label, 0)],
        "container.killed": [move("exit_on_term", label, TERMINATED)],
        "kubelet.prune": [move("allow_removal", label)],
        "runtime.lose": [move("remove_containers", label)],
    }.get(action)


def derive(trace: Trace) -> list[Entry]:
    """An entry for each step of the trace."""
    forced = _force(trace, strides.of(trace))
    by_number = {entry.stride.number: entry for entry in forced}
    entries = []
    for step in trace.steps:
        if entry := by_number.get(step.number):
            entries.append(replace(entry, step=step))
            continue
        # What is held on both sides of a step stays held.
        around = [e for e in forced if e.stride.number < step.number][-1:]
        around += [e for e in forced if e.stride.number > step.number][:1]
        writer, watch = all(e.holds_writer for e in around), all(e.holds_watch for e in around)
        entries.append(Entry(step, step, holds_writer=writer, holds_watch=watch))
    return entries


def _force(trace: Trace, steps: list[Step]) -> list[Entry]:
    entries = [Entry(step, step) for step in steps]
    idle_after = strides.idle_after(trace)
    for index, entry in enumerate(entries):
        step = entry.step
        if step.action in IMPOSSIBLE:
            entry.cannot_force = IMPOSSIBLE[step.action]
        elif reason := feature_schedule.why_impossible(trace, steps, index):
            entry.cannot_force = reason
        elif step.number > idle_after and step.actor not in ("client", "container", "prober"):
            # The kubelet's share of a cycle needs no help, and a nudge could break the cycle.
            pass
        elif (moves := _moves(steps, index, trace.shape)) is None:
            entry.cannot_force = "the lab has no move for this step"
        else:
            entry.moves = moves
            entry.cannot_force = _why_not_late(steps, index) or feature_schedule.why_not_late(
                steps, index
            )
    for first, last in holds.of_writer(steps):
        for entry in entries[first : last + 1]:
            entry.holds_writer = True
    for entry, held in zip(entries, holds.of_watch(steps), strict=True):
        entry.holds_watch = held
    return entries


def deadline(trace: Trace) -> int | None:
    """An activeDeadlineSeconds that the steps before the trace's deadline do not use up."""
    seconds = 4
    for step in strides.of(trace):
        if step.action == "node.pass-deadline":
            return seconds
        seconds += 15 if step.action in RESTARTS + KILLS else 5 if step.action == REPORT else 1
    return None


def _moves(steps: list[Step], index: int, shape: Shape) -> list[Move] | None:
    step = steps[index]
    label = shape.label(step.container)
    if late := _start_after_stop(steps, index):
        return [move("allow", gates.CREATE, shape.label(late.container)), move("kill_sandbox")]
    if any(_start_after_stop(steps, stop) is step for stop in range(index)):
        return [move("allow", gates.START, label)]
    if step.action in ("worker.take", "pleg.relist", REPORT):
        return _round_moves(step, _since_last_sync(steps, index))
    if step.action == "loop.dispatch":
        return _dispatch_moves(step)
    if step.action.startswith(OWN_STEPS) and step.action not in PLAIN_MOVES:
        return [move("pause")] if step.changes(*CACHE) else []
    if step.action in (*strides.SNAPSHOTS, "writer.get"):
        return _send_moves(step)
    if step.action.startswith("probe."):
        return [move("answer", label, *step.action.removeprefix("probe.").split("-"))]
    if step.action == "kubelet.evict-over-limit":
        # The kubelet has no statistics, and so no storage limits, for a pod in which nothing runs.
        runs = any(n.endswith(".lastRun") and v == "running" for n, v in step.before.items())
        return [move("overfill" if runs else "fill_disk")]
    if step.action.startswith("kubelet.remove"):
        idle = step.before.get("kubelet.worker.round") in ("idle", "taken")
        syncs_again = any(later.action == REPORT for later in steps[index:])
        return [move("await_collector", label)] * (idle and syncs_again) + [
            move("allow_removal", label)
        ]
    if step.action == "informer.update" and _leaves_old_update(step):
        return [move("await_housekeeping"), move("deliver")]
    if step.action == "worker.start":
        return _start_moves(step, label)
    plain = PLAIN_MOVES.get(step.action) or container_moves(step.action, label)
    return plain or feature_schedule.moves(steps, index, label)


def _start_after_stop(steps: list[Step], index: int) -> Step | None:
    """containerd creates nothing in a stopped sandbox, so this start's creation must come first."""
    if steps[index].action != SANDBOX_STOPS:
        return None
    following = next((step for step in steps[index:] if step.actor == "pod worker"), None)
    return following if following and following.action == "worker.start-too-late" else None


def _leaves_old_update(step: Step) -> bool:
    """Whether the kubelet learns of a deletion, and the worker still has an update without it."""
    waits = step.after.get("kubelet.worker.pending") == "true"
    is_old = step.after.get("kubelet.worker.next.deleted") != "true"
    return waits and is_old and step.changes("kubelet.informer.pod.deleted")


def _dispatch_moves(step: Step) -> list[Move]:
    if not step.changes(*CACHE):
        return [move("touch")]
    # Under a finalizer, the writer's DELETE has emptied the cache.
    emptied = step.changes("manager.cache.present") and step.before.get("api.life") == "expired"
    return [move("flush_writer")] * emptied + [move("relist", 1), move("dispatch")]


def _start_moves(step: Step, label: str) -> list[Move]:
    if step.changes("node.runtime"):
        return [move("start", label)]
    # The sandbox or the record is gone, and the call fails.
    planned = step.before.get(f"kubelet.worker.plan.containers[{step.container}].start")
    if planned == "launch":
        return [move("allow", gates.START, label)]
    if step.before.get("node.volumesRemoved") == "true":
        return [move("allow_if_called", gates.CREATE, label)]
    return [move("allow", gates.CREATE, label)]


def _since_last_sync(steps: list[Step], index: int) -> list[Step]:
    """With that sync itself, or with the step that made the worker."""
    starts = [i for i in range(index) if steps[i].action in (REPORT, "informer.add")]
    return steps[max(starts, default=0) : index]


def _before(action: str, steps: list[Step]) -> list[Step]:
    return list(itertools.takewhile(lambda step: step.action != action, steps))


def _round_moves(step: Step, earlier: list[Step]) -> list[Move]:
    if earlier and earlier[0].action == "informer.add":
        return [move("await_first_sync")]
    if step.action == "pleg.relist":
        return [move("relist", 4)]
    if step.action == "worker.take":
        # The runtime's events wait for a relist, which would also end the worker's wait.
        return [] if any(s.changes(*ORDERS) for s in earlier) else [move("touch")]
    # The removal of a record wakes no worker.
    events = ("node.containers", "node.runtime.sandboxReady", "kubelet.resize.")
    woken = any(
        s.changes(*ORDERS, *events)
        or s.action.startswith(("probe.", "worker.take", "worker.reset"))
        for s in earlier
    )
    moves = [] if woken else [move("touch")]
    if any(s.action == "pleg.relist" for s in earlier):
        return [*moves, move("pause")]
    # A round that ends a stage starts the next, which must not run yet.
    return [*moves, move("sync_once" if step.changes("kubelet.worker.stage") else "sync")]


def _why_not_late(steps: list[Step], index: int) -> str:
    """A worker makes no call before its first sync, or before it takes the pod for a new stage."""
    if steps[index].action != REPORT:
        return ""
    earlier = _since_last_sync(steps, index)
    untaken = _before("worker.take", earlier)
    if earlier and earlier[0].action == "informer.add":
        early = [s for s in untaken[1:] if s.changes(*ORDERS)]
        early += [s for s in _before("pleg.relist", earlier) if s.changes("node.runtime")]
        early += [s for s in earlier if s.changes("node.pastDeadline")]
        if early:
            return f"a new worker syncs at once, so before step {min(s.number for s in early)}"
    staged = False
    for step in untaken:
        staged = staged or (step.actor == "pod worker" and step.changes("kubelet.worker.stage"))
        if staged and step.changes("kubelet.informer.pod.terminalPhase"):
            return (
                f"the worker takes the pod for its next stage at once, so before step {step.number}"
            )
    return ""


def _send_moves(step: Step) -> list[Move]:
    if step.action != "writer.get" and not holds.begins_send(step):
        return []
    awaits = step.after.get(AWAITING, "none")
    return [move({"get": "await_snapshot", "patch": "allow_get"}.get(awaits, "send"))]
