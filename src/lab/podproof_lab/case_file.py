"""Reads a kept case, which someone may have edited."""

import json
import math
from collections.abc import Collection
from dataclasses import replace
from pathlib import Path

from .bridge import exit_codes
from .cases import HELD_CALLS, NODE_ACTIONS, POD_ACTIONS, Case, Event
from .probe_server import REDIRECTS
from .shape import PROBE_KINDS, Shape
from .support import Json, LabError


def read(path: Path) -> Case:
    place = "the file"
    try:
        stored = json.loads(path.read_bytes())
        if not isinstance(stored, dict) or "podproofCase" not in stored:
            raise ValueError("is no case of the fuzzer: it has no podproofCase")
        if (version := stored["podproofCase"]) != 1:
            raise ValueError(f"has the version {version!r}; any but 1 needs a newer podproof")
        for key in stored:
            _one_of(key, ["podproofCase", "pod", "onTerm", "events"])
        place = "pod"
        pod = _pod(stored["pod"])
        names = [each["name"] for each in pod["containers"]]
        place = "onTerm"
        on_term = {_one_of(n, names): int(c) for n, c in dict(stored.get("onTerm", {})).items()}
        place, events = "events", []
        for index, fields in enumerate(stored["events"]):
            place = f"events[{index}]"
            events.append(_event(fields, names))
    except OSError as error:
        raise LabError(f"{path}: {error.strerror}") from error
    except KeyError as error:
        raise LabError(f"{path}: {place}: {error} is missing") from error
    except (ValueError, TypeError, AttributeError, OverflowError, RecursionError) as error:
        raise LabError(f"{path}: {place}: {error}") from error
    events.sort(key=lambda event: event.at)
    on_node = tuple(event for event in events if event.action in NODE_ACTIONS)
    return Case(pod, on_term, tuple(event for event in events if event not in on_node), on_node)


def _one_of(given: str, valid: Collection[str]) -> str:
    if given not in valid:
        raise ValueError(f"unknown {given!r}; valid choices: {', '.join(valid)}")
    return given


def _pod(stored: Json) -> Json:
    _one_of(stored["restartPolicy"], ["Always", "OnFailure", "Never"])
    pod = stored | {
        "containers": [each | {"role": each.get("role", "app")} for each in stored["containers"]]
    }
    if not all(isinstance(each["name"], str) for each in pod["containers"]):
        raise ValueError("a container's name must be text")
    shape = Shape.read(pod)
    if "app" not in [_one_of(each.role, ["app", "init", "sidecar"]) for each in shape.containers]:
        raise ValueError("has no app container")
    if len({each.name for each in shape.containers if each.name == each.label}) < len(
        shape.containers
    ):
        raise ValueError("the containers' names must be distinct DNS labels")
    for each in shape.containers:
        for name in each.restart_on:
            _one_of(name, exit_codes())
        for answer in (answer for answers in each.probes.values() for answer in answers):
            _one_of(answer, ["ok", "error", *REDIRECTS])
    if shape.static:
        raise ValueError("the fuzzer makes no static pods")
    return pod


def _event(fields: Json, names: list[str]) -> Event:
    for key in fields:
        _one_of(key, list(Event.__annotations__))
    event = Event(**fields | {"at": float(fields["at"]), "action": fields["action"]})
    _one_of(event.action, [*POD_ACTIONS, *NODE_ACTIONS])
    _one_of(event.container or names[0], names)
    if event.action in ("hold", "answer"):
        _one_of(event.kind, HELD_CALLS if event.action == "hold" else PROBE_KINDS)
    if not math.isfinite(event.at) or event.at < 0:
        raise ValueError("'at' must be a number of seconds from 0 on")
    return replace(event, value=int(event.value))
