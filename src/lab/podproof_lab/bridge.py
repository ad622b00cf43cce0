"""What a Pod means to the model. Only the program knows, so the lab asks it."""

import functools
import json
from collections.abc import Sequence
from dataclasses import dataclass

from . import checker
from .support import Json

# What a puppet exits with when it is told to stop and cannot succeed.
TERMINATED = 143


@dataclass(frozen=True)
class View:
    """One version of a pod. Containers have the names of the real pod."""

    # The model's variables under `api.`, as text.
    values: dict[str, str]
    container_ids: dict[str, str]

    def of_containers(self, field: str) -> list[str]:
        return [value for name, value in self.values.items() if name.endswith("]." + field)]


def views(events: Sequence[Json]) -> dict[int, View]:
    """By the number of the event, from 1."""
    if not events:
        return {}
    report = checker.ask(checker.locate(), "observe", "-", given=list(events))
    return {seen["event"]: View(seen["values"], seen["containerIDs"]) for seen in report["events"]}


def view(pod: Json) -> View:
    return _view(json.dumps(pod))


# A wait asks about the same version many times.
@functools.lru_cache(maxsize=256)
def _view(pod: str) -> View:
    return views([json.loads(pod)])[1]


@functools.cache
def exit_codes() -> dict[str, list[int]]:
    """For each class of exit that a process can have. The first is that of an exit on command."""
    exits = checker.ask(checker.locate(), "list", "exits")["exits"]
    codes = {each["name"]: [each["exitCode"]] for each in exits if each["reason"]}
    codes["error"].append(TERMINATED)
    return codes
