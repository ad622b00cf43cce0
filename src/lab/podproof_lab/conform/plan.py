"""What is played in which order, by a few labs side by side."""

import concurrent.futures
import itertools
import threading
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial

from ..feature_schedule import NO_CGROUPS
from ..scenarios import SCENARIOS
from ..support import LabError, say
from .bugs import play_bug, possible_bugs
from .build import Build, Outcome, Result
from .streams import play_fuzz, play_scenarios

# No part begins with less time left than most take.
SECONDS_OF_A_PART = 100
# Each takes minutes, for a race or a wait that one of the bugs forces at once.
SLOW_SCENARIOS = (
    "early-delete",
    "heartbeat-gap",
    "ready-overwritten",
    "evict-many",
    "preempt-many",
)


@dataclass
class Part:
    kind: str
    names: list[str]
    play: Callable[[], list[Result]]
    # It is played however late it is.
    required: bool = False

    def all_as(self, outcome: Outcome, text: str) -> list[Result]:
        return [Result(self.kind, name, outcome, text) for name in self.names]

    def failed_with(self, error: str) -> list[Result]:
        # A kubelet that is killed as it starts a container can take that for a resize.
        if self.kind == "fuzz" and "doPodResizeAction" in error:
            return self.all_as(Outcome.SKIPPED, NO_CGROUPS)
        return self.all_as(Outcome.ERROR, error)


def parts_for(build: Build, seed: int) -> tuple[list[Part], Iterator[Part]]:
    """Those that the report accounts for, and those without end that fill the time that is left."""

    def scenarios(*names: str, required: bool = False) -> Part:
        return Part("scenario", [*names], partial(play_scenarios, build, [*names]), required)

    batches = (
        Part("fuzz", [f"seed-{each}"], partial(play_fuzz, build, each), each == seed)
        for each in itertools.count(seed)
    )
    # `formats` is about kubectl's output.
    names = [n for n, each in SCENARIOS.items() if build.minor >= each.since and n != "formats"]
    parts = [scenarios(*(name for name in names if not SCENARIOS[name].alone), required=True)]
    parts += [
        Part("bug", [bug.scenario], partial(play_bug, build, bug), required=True)
        for bug in possible_bugs(build)
    ]
    alone = [name for name in reversed(names) if SCENARIOS[name].alone]
    alone.sort(key=lambda name: name.startswith(SLOW_SCENARIOS))
    for number, name in enumerate(alone):
        if number % 4 == 0:
            parts.append(next(batches))
        parts.append(scenarios(name))
    return parts, batches


def play_all(parts: list[Part], more: Iterator[Part], seconds: float, labs: int) -> list[Result]:
    last_start = time.monotonic() + seconds - SECONDS_OF_A_PART
    waiting = enumerate(itertools.chain(parts, more))
    results: dict[int, list[Result]] = {}
    lock, over = threading.Lock(), threading.Event()

    def lane() -> None:
        while not over.is_set():
            with lock:
                number, part = next(waiting, (0, None))
            if not part or (not part.required and time.monotonic() > last_start):
                return
            try:
                results[number] = part.play()
            except LabError as error:
                results[number] = part.failed_with(str(error))
            outcomes = ", ".join(dict.fromkeys(each.outcome for each in results[number]))
            say(f"{part.kind} {part.names[0]}{' and others' * (len(part.names) > 1)}: {outcomes}")

    with concurrent.futures.ThreadPoolExecutor(labs) as pool:
        try:
            for running in [pool.submit(lane) for _ in range(labs)]:
                running.result()
        finally:
            over.set()
    for number, part in enumerate(parts):
        results.setdefault(number, part.all_as(Outcome.SKIPPED, "the time was up"))
    in_order = [result for number in sorted(results) for result in results[number]]
    return sorted(in_order, key=lambda result: result.kind != "bug")
