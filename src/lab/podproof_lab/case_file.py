"""Reads a kept case, which someone may have edited."""

import json
import math
from collections.abc import Collection
from dataclasses import replace
from pathlib import Path

from . import feature_gates
from .bridge import exit_codes
from .cases import FEATURE_ACTIONS, HELD_CALLS, NODE_ACTIONS, POD_ACTIONS, Case, Event
from .editor import SURPLUS
from .gates import HOOKS
from .layout import IMAGES
from .probe_server import REDIRECTS
from .shape import PROBE_KINDS, Shape
from .support import Json, LabError

POLICIES = ("Always", "OnFailure", "Never")
ROLES = ("app", "init", "sidecar", "ephemeral")
# For each action that has a `kind`, the valid ones.
KINDS: dict[str, Collection[str]] = {
    "hold": HELD_CALLS,
    "answer": PROBE_KINDS,
    "slow-hook": HOOKS,
    "fail-hook": HOOKS,
    "change-image": ("", "missing"),
    "resize": SURPLUS,
}


def read(path: Path) -> Case:
    place = "the file"
    try:
        stored = json.loads(path.read_bytes())
        if not isinstance(stored, dict) or "podproofCase" not in stored:
            raise ValueError("is no case of the fuzzer: it has no podproofCase")
        if (version := stored["podproofCase"]) not in (1, 2):
            raise ValueError(f"has the version {version!r}; any but 1 and 2 needs a newer podproof")
        for key in stored:
            _one_of(key, ["podproofCase", "featureGates", "pod", "onTerm", "events"])
        place = "featureGates"
        gates = _gates(stored.get("featureGates", []))
        place = "pod"
        pod = _pod(stored["pod"])
        names = [each["name"] for each in pod["containers"]]
        place = "onTerm"
        on_term = {_one_of(n, names): int(c) for n, c in dict(stored.get("onTerm", {})).items()}
        place, events = "events", []
        for index, fields in enumerate(stored["events"]):
            place = f"events[{index}]"
            events.append(_event(fields, Shape.read(pod)))
    except OSError as error:
        raise LabError(f"{path}: {error.strerror}") from error
    except KeyError as error:
        raise LabError(f"{path}: {place}: {error} is missing") from error
    except (ValueError, TypeError, AttributeError, OverflowError, RecursionError) as error:
        raise LabError(f"{path}: {place}: {error}") from error
    events.sort(key=lambda event: event.at)
    on_node = tuple(event for event in events if event.action in NODE_ACTIONS)
    own = tuple(event for event in events if event not in on_node)
    case = Case(pod, on_term, own, on_node, gates)
    if case.panics_kubelet():
        cause = "without cgroups, a kubelet panics when it restarts a container for which"
        raise LabError(f"{path}: events: {cause} it has accepted a resize, as a failing one")
    return case


def _gates(stored: object) -> tuple[str, ...]:
    if not isinstance(stored, list):
        raise ValueError('must be a list, such as ["SidecarContainers=true"]')
    try:
        return tuple(feature_gates.merged(*stored))
    except LabError as error:
        raise ValueError(error) from error


def _one_of(given: str, valid: Collection[str]) -> str:
    if given not in valid:
        raise ValueError(f"unknown {given!r}; valid choices: {', '.join(valid)}")
    return given


def _pod(stored: Json) -> Json:
    _one_of(stored["restartPolicy"], POLICIES)
    pod = stored | {
        "containers": [each | {"role": each.get("role", "app")} for each in stored["containers"]]
    }
    if not all(isinstance(each["name"], str) for each in pod["containers"]):
        raise ValueError("a container's name must be text")
    shape = Shape.read(pod)
    _one_of(shape.placement, ["bound", "unbound", "gated"])
    for each in pod["containers"]:
        _one_of(each.get("restartPolicy", "Never"), POLICIES)
        _one_of(each.get("resizePolicy", "NotRequired"), ["NotRequired", "RestartContainer"])
    if "app" not in [_one_of(each.role, ROLES) for each in shape.containers]:
        raise ValueError("has no app container")
    if len({each.name for each in shape.containers if each.name == each.label}) < len(
        shape.containers
    ):
        raise ValueError("the containers' names must be distinct DNS labels")
    for each in shape.containers:
        for name in each.restart_on + each.restart_all_on:
            _one_of(name, exit_codes())
        for answer in (answer for answers in each.probes.values() for answer in answers):
            _one_of(answer, ["ok", "error", *REDIRECTS])
    if shape.static:
        raise ValueError("the fuzzer makes no static pods")
    return pod


def _event(fields: Json, shape: Shape) -> Event:
    names = [each.name for each in shape.containers]
    for key in fields:
        _one_of(key, list(Event.__annotations__))
    event = Event(**fields | {"at": float(fields["at"]), "action": fields["action"]})
    event = replace(event, value=int(event.value))
    _one_of(event.action, [*POD_ACTIONS, *FEATURE_ACTIONS, *NODE_ACTIONS])
    target = shape.container(_one_of(event.container or names[0], names))
    if event.action in KINDS:
        _one_of(event.kind, KINDS[event.action])
    if event.action in ("slow-hook", "fail-hook") and event.kind not in target.hooks:
        raise ValueError(f"{target.name!r} has no {event.kind} hook")
    if event.action == "add-ephemeral" and target.role != "ephemeral":
        raise ValueError(f"{target.name!r} is not ephemeral")
    if event.action == "change-image" and event.value not in range(len(IMAGES)):
        raise ValueError("'value' must be 0, 1 or 2")
    if not math.isfinite(event.at) or event.at < 0:
        raise ValueError("'at' must be a number of seconds from 0 on")
    return event
