"""Fixed situations to record. Importing a file registers its scenarios."""

from . import deletions, endings, exits, formats, heartbeats, losses, probes
from .registry import SCENARIOS, Scene

__all__ = [
    "SCENARIOS",
    "Scene",
    "deletions",
    "endings",
    "exits",
    "formats",
    "heartbeats",
    "losses",
    "probes",
]
