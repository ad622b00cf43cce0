"""Fixed situations to record. Importing a file registers its scenarios."""

from . import (
    deletions,
    edits,
    endings,
    exits,
    formats,
    heartbeats,
    hooks,
    losses,
    probes,
    restart_rules,
)
from .registry import SCENARIOS, Scene

__all__ = [
    "SCENARIOS",
    "Scene",
    "deletions",
    "edits",
    "endings",
    "exits",
    "formats",
    "heartbeats",
    "hooks",
    "losses",
    "probes",
    "restart_rules",
]
