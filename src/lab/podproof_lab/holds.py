"""During which steps of a trace the status writer and the watch must be held."""

from collections.abc import Iterator

from .trace import Step

RESTARTS = ("kubelet.restart", "kubelet.restart-soon", "node.reboot", "node.power-off")
KILLS = ("kubelet.evict", "kubelet.evict-over-limit", "kubelet.preempt")
REPORT = "worker.report"
CACHE = ("manager.cache.status", "manager.cache.finished")
INFORMED = ("kubelet.informer.pod.deleted", "kubelet.informer.pod.spec", "kubelet.informer.known")
AWAITING = "manager.writer.awaiting"


def begins_send(step: Step) -> bool:
    began = step.after.get(AWAITING, "none") != "none" or step.changes("api.")
    return (
        step.action.startswith("writer.") and step.before.get(AWAITING, "none") == "none" and began
    )


def _cause(steps: list[Step], change: int) -> int:
    """A status can follow what asks for it at once, so a hold must begin before that."""
    effect = steps[change]
    earlier = range(change - 1, -1, -1)
    if effect.action.endswith("-announce"):
        probe = effect.action.removesuffix("announce")
        own = (i for i in earlier if steps[i].container == effect.container)
        return next((i for i in own if steps[i].action.startswith(probe)), change)
    cause = change
    for index in earlier if effect.action == REPORT else ():
        step = steps[index]
        if step.changes(*CACHE) or step.action in RESTARTS:
            break
        if step.action in KILLS or step.changes("kubelet.worker.stage"):
            return index
        if step.changes(*INFORMED):
            return index
        if step.action == "pleg.relist":
            cause = index
    return cause


def _skips_ready(steps: list[Step], unsent: list[int], last: int) -> bool:
    """Whether a status that the trace skips would make a pod Ready that is to stay unready. The
    writer is then held on the first unsent status, and goes from that one to the newest."""
    stays_unready = all(step.after.get("api.status.ready") != "True" for step in steps[last:])
    refused = not any(step.changes("api.") for step in steps[last : last + 2])
    ready = any(steps[i].after.get("manager.cache.status.ready") == "True" for i in unsent[1:-1])
    return ready and refused and stays_unready


def of_writer(steps: list[Step]) -> Iterator[tuple[int, int]]:
    """A real writer takes its snapshot when a status is cached. It is then held until the trace's
    request. Statuses that the trace never sends pass, unless a restart is to lose them."""
    unsent: list[int] = []
    idle_since = 0
    for index, step in enumerate(steps):
        if begins_send(step):
            ends = (i for i in range(index, len(steps)) if steps[i].after.get(AWAITING) != "get")
            last = next(ends, len(steps))
            kept_back = unsent[:1] if _skips_ready(steps, unsent, last) else unsent[-1:]
            yield _cause(steps, kept_back[0]) if unsent else idle_since, last
            unsent, idle_since = [], last + 1
        elif step.action in RESTARTS:
            if unsent:
                yield _cause(steps, unsent[0]), index
            unsent, idle_since = [], index + 1
        elif step.changes(*CACHE) and not step.action.startswith("writer."):
            unsent.append(index)
    if unsent:
        yield _cause(steps, unsent[0]), len(steps)


def _copy_is_cached(steps: list[Step]) -> bool:
    """Whether a dispatch makes a status from the informer's copy before that is renewed."""
    for step in steps:
        if step.action.startswith("informer.") or step.action in RESTARTS:
            break
        if step.action == "loop.dispatch" and step.changes(*CACHE):
            return True
    return False


def of_watch(steps: list[Step]) -> Iterator[bool]:
    """News waits for the informer's step. Echoes of the kubelet's own writes pass, or its periodic
    pass would see a difference and send at a time of its own. They wait too where the trace
    needs the outdated copy."""
    news = True
    for index, step in enumerate(steps):
        ends = step.after.get("api.status.phase") in ("Succeeded", "Failed")
        foreign = not step.action.startswith("writer.")
        news = news or step.changes("api.life", "api.spec", "api.placement")
        news = news or (step.changes("api.status") and (foreign or ends))
        yield news or _copy_is_cached(steps[index:])
        if step.action.startswith("informer."):
            news = False
