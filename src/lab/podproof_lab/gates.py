"""Every call of the kubelet passes here, where it can be held, failed or left unanswered."""

import contextlib
import enum
import threading
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field

# Kinds of call, beside the runtime's own method names.
GET, PATCH, DELETE = "get", "patch", "delete"
WATCH = "watch"
HEARTBEAT = "heartbeat"
OTHER_REQUEST = "request"
RELIST = "relist"
LIST_SANDBOXES, LIST_CONTAINERS = "ListPodSandbox", "ListContainers"
RUN_SANDBOX, STOP_SANDBOX = "RunPodSandbox", "StopPodSandbox"
CREATE, START = "CreateContainer", "StartContainer"
STOP, REMOVE = "StopContainer", "RemoveContainer"
EXEC = "ExecSync"
# An ExecSync that runs a puppet's hook.
POST_START, PRE_STOP = HOOKS = ("postStart", "preStop")
WRITER_CALLS = frozenset({GET, PATCH, DELETE})
API_CALLS = WRITER_CALLS | {HEARTBEAT, OTHER_REQUEST}
WORKER_CALLS = frozenset({RUN_SANDBOX, STOP_SANDBOX, CREATE, START, STOP, *HOOKS})
PROBES = frozenset({"startup", "readiness", "liveness"})


class Fate(enum.Enum):
    PASS = enum.auto()
    FAIL = enum.auto()
    LOSE_REPLY = enum.auto()
    ABANDONED = enum.auto()


@dataclass(eq=False)
class Call:
    kind: str
    namespace: str = ""
    pod: str = ""
    container: str = ""
    arrived: float = field(default_factory=time.monotonic)
    fate: Fate | None = None
    done: threading.Event = field(default_factory=threading.Event)


# What becomes of a call now: None holds it.
Rule = Callable[[Call], Fate | None]
Match = Callable[[Call], bool]


def holding(match: Match) -> Rule:
    return lambda call: None if match(call) else Fate.PASS


class Gates:
    def __init__(self) -> None:
        self._changed = threading.Condition()
        self._rules: list[Rule] = []
        self._held: list[Call] = []

    @contextlib.contextmanager
    def rule(self, rule: Rule) -> Iterator[None]:
        with self._changed:
            self._rules.append(rule)
        try:
            yield
        finally:
            with self._changed:
                self._rules.remove(rule)
                self._changed.notify_all()

    def reconsider(self) -> None:
        """After a rule has changed its mind."""
        with self._changed:
            self._changed.notify_all()

    @contextlib.contextmanager
    def admit(self, call: Call, caller_waits: Callable[[], bool]) -> Iterator[Fate]:
        """Blocks while the call is held. The block that it guards performs the call."""
        with self._changed:
            self._held.append(call)
            while call.fate is None:
                fates = [rule(call) for rule in self._rules]
                if None in fates:
                    self._changed.wait(0.2)
                    if not caller_waits():
                        call.fate = Fate.ABANDONED
                else:
                    call.fate = next((f for f in fates if f is not Fate.PASS), Fate.PASS)
            self._held.remove(call)
        try:
            yield call.fate
        finally:
            call.done.set()

    def held(self, match: Match) -> list[Call]:
        with self._changed:
            return [call for call in self._held if call.fate is None and match(call)]

    def release(self, call: Call, fate: Fate = Fate.PASS, patience: float = 30) -> None:
        """Returns when the call has been performed, or after the patience."""
        with self._changed:
            call.fate = call.fate or fate
            self._changed.notify_all()
        call.done.wait(patience)
